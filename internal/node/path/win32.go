package path

import (
	gopath "path"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// win32 is the syntax of Windows paths, which accept either slash.
type win32 struct{}

func (win32) separator() string  { return `\` }
func (win32) delimiter() string  { return ";" }
func (win32) separators() string { return `\/` }

func isSlashAt(p string, i int) bool {
	return i >= 0 && i < len(p) && (p[i] == '/' || p[i] == '\\')
}

func (win32) driveLength(p string) int {
	if len(p) >= 2 && p[1] == ':' && 'a' <= p[0]|0x20 && p[0]|0x20 <= 'z' {
		return 2
	}
	return 0
}

func (s win32) isAbsolute(p string) bool { return isSlashAt(p, s.driveLength(p)) }

// cutShare splits `\\server\share\rest`; rest keeps its leading slash.
func cutShare(p string) (server, share, rest string, ok bool) {
	if !isSlashAt(p, 0) || !isSlashAt(p, 1) {
		return "", "", p, false
	}
	server, rest = cutSegment(p[2:])
	share, rest = cutSegment(strings.TrimLeft(rest, `\/`))
	return server, share, rest, server != "" && share != ""
}

func cutSegment(p string) (segment, rest string) {
	if i := strings.IndexAny(p, `\/`); i >= 0 {
		return p[:i], p[i:]
	}
	return p, ""
}

func (s win32) rootLength(p string) int {
	length := s.driveLength(p)
	if _, _, rest, ok := cutShare(p); ok {
		length = len(p) - len(rest)
	}
	if isSlashAt(p, length) {
		length++
	}
	return length
}

// cutDevice splits off a drive, a network share or a device namespace.
func (s win32) cutDevice(p string) (device, rest string, absolute bool) {
	switch server, share, rest, ok := cutShare(p); {
	case ok && (server == "." || server == "?"):
		return `\\` + server, p[4:], true
	case ok:
		return `\\` + server + `\` + share, rest, true
	}
	drive := s.driveLength(p)
	return p[:drive], p[drive:], isSlashAt(p, drive)
}

// cleanTail resolves the dots in a path without its device, and returns it
// without leading or trailing slashes.
func cleanTail(tail string, absolute bool) string {
	tail = strings.TrimLeft(strings.ReplaceAll(tail, `\`, "/"), "/")
	if absolute {
		tail = gopath.Clean("/" + tail)[1:]
	} else {
		tail = gopath.Clean(tail)
		if tail == "." {
			return ""
		}
	}
	return strings.ReplaceAll(tail, "/", `\`)
}

// reservedDevice returns the "CON:" or the like that p starts with, if any.
func reservedDevice(p string) string {
	name, _, found := strings.Cut(p, ":")
	upper := strings.ToUpper(name)
	numbered := (strings.HasPrefix(upper, "COM") || strings.HasPrefix(upper, "LPT")) &&
		slices.Contains(strings.Split("123456789¹²³", ""), upper[3:])
	if found && (numbered || upper == "CON" || upper == "PRN" || upper == "AUX" || upper == "NUL") {
		return name + ":"
	}
	return ""
}

func (s win32) normalize(p string) string {
	device, rest, absolute := s.cutDevice(p)
	prefix := ""
	if reserved := reservedDevice(rest); reserved != "" && device == "" {
		prefix, device, rest = `.\`, reserved, rest[len(reserved):]
	} else if reserved != "" && (device == `\\.` || device == `\\?`) {
		device, rest = `\\?\`+reserved, rest[len(reserved):]
	}
	tail := cleanTail(rest, absolute)
	if tail == "" && !absolute {
		tail = "."
	}
	if tail != "" && isSlashAt(p, len(p)-1) {
		tail += `\`
	}
	if absolute {
		return device + `\` + tail
	}
	// A relative path must not become one that Windows reads as naming a device.
	if device == "" && (s.driveLength(tail) > 0 || strings.HasSuffix(p, ":") ||
		strings.Contains(p, ":/") || strings.Contains(p, `:\`)) {
		prefix = `.\`
	}
	return prefix + device + tail
}

func (s win32) join(parts []string) string {
	joined := strings.Join(parts, `\`)
	// Only a first part that already starts like a network share may make one.
	if isSlashAt(joined, 0) {
		if first := parts[0]; len(first) <= 2 || !isSlashAt(first, 1) || isSlashAt(first, 2) {
			joined = `\` + strings.TrimLeft(joined, `\/`)
		}
	}
	if slices.ContainsFunc(strings.Split(joined, `\`), func(part string) bool { return reservedDevice(part) != "" }) {
		return strings.ReplaceAll(joined, "/", `\`)
	}
	return s.normalize(joined)
}

func (s win32) resolve(count int, part func(int) string, cwd func() string) string {
	var device, tail string
	absolute := false
	for i := count - 1; i >= -1 && !(absolute && device != ""); i-- {
		var p string
		if i >= 0 {
			p = part(i)
		} else {
			p = cwd()
		}
		partDevice, rest, partAbsolute := s.cutDevice(p)
		if partDevice != "" && device != "" && !strings.EqualFold(partDevice, device) {
			absolute = absolute || i < 0 // another drive's directory is unknown: use its root
			continue
		}
		if device == "" {
			device = partDevice
		}
		if !absolute {
			tail, absolute = rest+`\`+tail, partAbsolute
		}
	}
	tail = cleanTail(tail, absolute)
	switch {
	case absolute:
		return device + `\` + tail
	case device+tail == "":
		return "."
	}
	return device + tail
}

func (win32) relative(from, to string) string {
	source, _, _ := strings.Cut(strings.TrimLeft(from, `\`), `\`)
	target, _, _ := strings.Cut(strings.TrimLeft(to, `\`), `\`)
	if source != "" && target != "" && !strings.EqualFold(source, target) {
		return to
	}
	lower := cases.Lower(language.Und)
	return climb(from, to, `\`, func(a, b string) bool { return lower.String(a) == lower.String(b) })
}

func (s win32) dirname(p string) string { return directoryOf(s, p) }

func (s win32) toNamespaced(p string, cwd func() string) string {
	if p == "" {
		return p
	}
	resolved := s.resolve(1, func(int) string { return p }, cwd)
	switch {
	case len(resolved) <= 2:
		return p
	case strings.HasPrefix(resolved, `\\`) && resolved[2] != '?' && resolved[2] != '.':
		return `\\?\UNC\` + resolved[2:]
	case s.driveLength(resolved) > 0 && resolved[2] == '\\':
		return `\\?\` + resolved
	}
	return resolved
}
