package langtag

import (
	"cmp"
	"os"
	"strings"
	"sync"

	"github.com/gonode/gonode/internal/lib/i18n/cldr"
)

// posixName is the process's locale, such as "de_DE.UTF-8".
var posixName string

// UseEnvironment takes the process's default locale from its environment. Like a change to
// time.Local, it belongs at the start of main.
func UseEnvironment() {
	posixName = cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
}

// DefaultLocale returns the process's locale, which is en-US unless [UseEnvironment] found another.
func DefaultLocale() cldr.Locale { return defaultLocale() }

var defaultLocale = sync.OnceValue(func() cldr.Locale {
	name, _, _ := strings.Cut(posixName, ".")
	name, _, _ = strings.Cut(name, "@")
	tag, ok := Parse(strings.ReplaceAll(name, "_", "-"))
	if !ok || name == "POSIX" {
		tag = Tag{Language: "en", Region: "US"}
	}
	locale, _ := cldr.Lookup(tag.BaseName())
	locale.Name = tag.BaseName()
	return locale
})
