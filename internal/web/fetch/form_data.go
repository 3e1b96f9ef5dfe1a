package fetch

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/lib/weburl"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/jsbind"
)

// A formEntry's value is a string or a File.
type formEntry struct {
	name  string
	value jsbind.Value
}

type formData struct{ entries []formEntry }

func (m *module) defineFormData() {
	class := exportClass(m, "FormData", 0, func(c jsbind.Call) *formData {
		if !jsbind.IsUndefined(c.Argument(0)) {
			panic(m.typeError("FormData constructor: Argument 1 could not be converted to: undefined."))
		}
		return new(formData)
	})
	m.formData = class
	method := func(name string, length int, run func(f *formData, named func(formEntry) bool, c jsbind.Call) jsbind.Value) {
		class.Method(name, length, func(f *formData, c jsbind.Call) jsbind.Value {
			m.needArguments(c, "FormData."+name, length)
			wanted := m.text(c.Argument(0))
			return run(f, func(e formEntry) bool { return e.name == wanted }, c)
		})
	}
	method("append", 2, func(f *formData, _ func(formEntry) bool, c jsbind.Call) jsbind.Value {
		f.entries = append(f.entries, m.newFormEntry(c))
		return nil
	})
	method("delete", 1, func(f *formData, named func(formEntry) bool, _ jsbind.Call) jsbind.Value {
		f.entries = slices.DeleteFunc(f.entries, named)
		return nil
	})
	method("get", 1, func(f *formData, named func(formEntry) bool, _ jsbind.Call) jsbind.Value {
		if i := slices.IndexFunc(f.entries, named); i >= 0 {
			return f.entries[i].value
		}
		return jsbind.Null
	})
	method("getAll", 1, func(f *formData, named func(formEntry) bool, _ jsbind.Call) jsbind.Value {
		var values []jsbind.Value
		for _, entry := range f.entries {
			if named(entry) {
				values = append(values, entry.value)
			}
		}
		return m.NewArray(values...)
	})
	method("has", 1, func(f *formData, named func(formEntry) bool, _ jsbind.Call) jsbind.Value {
		return m.Bool(slices.ContainsFunc(f.entries, named))
	})
	method("set", 2, func(f *formData, named func(formEntry) bool, c jsbind.Call) jsbind.Value {
		entry := m.newFormEntry(c)
		place := slices.IndexFunc(f.entries, named)
		if place < 0 {
			place = len(f.entries)
		}
		f.entries = slices.Insert(slices.DeleteFunc(f.entries, named), place, entry)
		return nil
	})
	definePairs(m, class, "FormData", func(f *formData, index int) (pair, bool) {
		if index < len(f.entries) {
			return pair{m.String(f.entries[index].name), f.entries[index].value}, true
		}
		return pair{}, false
	})
}

func (m *module) newFormEntry(c jsbind.Call) formEntry {
	name, value, filename := m.text(c.Argument(0)), c.Argument(1), c.Argument(2)
	switch {
	case jsbind.StateOf[buffer.Blob](value) == nil && len(c.Arguments) > 2:
		panic(m.typeError("FormData: parameter 2 is not of type 'Blob'"))
	case jsbind.StateOf[buffer.Blob](value) == nil:
		value = m.String(m.text(value))
	case !jsbind.IsUndefined(filename):
		value = m.newFile(value, m.text(filename))
	case jsbind.IsUndefined(jsbind.Get(value, "name")):
		value = m.newFile(value, "blob")
	}
	return formEntry{name, value}
}

// newFile names a Blob, which also supplies the type and any modification time.
func (m *module) newFile(blob jsbind.Value, name string) jsbind.Value {
	return m.Construct(jsbind.Get(m.Require("buffer"), "File"), m.NewArray(blob), m.String(name), blob)
}

func (f *formData) encode() (data []byte, mediaType string) {
	boundary := "----formdata-" + rand.Text()
	lineBreaks := strings.NewReplacer("\r\n", "\r\n", "\r", "\r\n", "\n", "\r\n")
	quoted := strings.NewReplacer("\n", "%0A", "\r", "%0D", `"`, "%22")
	for _, entry := range f.entries {
		data = fmt.Appendf(data, "--%s\r\nContent-Disposition: form-data; name=\"%s\"", boundary, quoted.Replace(lineBreaks.Replace(entry.name)))
		if blob := jsbind.StateOf[buffer.Blob](entry.value); blob != nil {
			data = fmt.Appendf(data, "; filename=\"%s\"\r\nContent-Type: %s\r\n\r\n%s\r\n",
				quoted.Replace(jsbind.Get(entry.value, "name").String()), cmp.Or(blob.Type, "application/octet-stream"), blob.Data)
		} else {
			data = fmt.Appendf(data, "\r\n\r\n%s\r\n", lineBreaks.Replace(entry.value.String()))
		}
	}
	return fmt.Appendf(data, "--%s--\r\n", boundary), "multipart/form-data; boundary=" + boundary
}

func (m *module) decodeForm(data []byte, contentType string) jsbind.Value {
	form := new(formData)
	switch essence, parameters, _ := mime.ParseMediaType(contentType); essence {
	case "application/x-www-form-urlencoded":
		for _, param := range weburl.ParseForm(string(data)) {
			form.entries = append(form.entries, formEntry{param.Name, m.String(param.Value)})
		}
	case "multipart/form-data":
		if err := m.readParts(form, multipart.NewReader(bytes.NewReader(data), parameters["boundary"])); err != nil {
			panic(m.causedError("Failed to parse body as FormData.", m.typeError("%v", err)))
		}
	default:
		panic(m.typeError(`Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".`))
	}
	return m.formData.Wrap(form)
}

func (m *module) readParts(form *formData, parts *multipart.Reader) error {
	unquoted := strings.NewReplacer("%0A", "\n", "%0D", "\r", "%22", `"`)
	for {
		part, err := parts.NextRawPart()
		if err == io.EOF { // A body that is cut short gives a wrapped EOF.
			return nil
		} else if err != nil {
			return err
		}
		var source io.Reader = part
		if strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64") {
			source = base64.NewDecoder(base64.StdEncoding, part)
		}
		content, err := io.ReadAll(source)
		if err != nil {
			return err
		}
		_, disposition, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		name, named := disposition["name"]
		if !named {
			return errors.New("a part has no name")
		}
		entry := formEntry{name: unquoted.Replace(name)}
		if filename, isFile := disposition["filename"]; isFile {
			blob := buffer.NewBlob(m.Realm, content, cmp.Or(part.Header.Get("Content-Type"), "text/plain"))
			entry.value = m.newFile(blob, unquoted.Replace(filename))
		} else {
			entry.value = buffer.Decode(m.Realm, encoding.UTF8, content)
		}
		form.entries = append(form.entries, entry)
	}
}
