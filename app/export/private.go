package export

import (
	"reflect"
	"regexp"
	"strings"
)

// A path starts a word and has at least one folder. Any other slash is a division, a unit (GB/s) or a closing tag.
const (
	wordStart = `(^|[\s"'` + "`" + `(\[{<>=,;:@|*])`
	pathRoot  = `(?:[a-zA-Z][a-zA-Z0-9+]*://[^/\s]*/|~[\w.-]*/|[a-zA-Z]:/|/)`
	pathWord  = `[^\\/\s"'<>|:,()*]+`
	// A folder's name may hold a few spaces, though not after what looks like a file's name.
	folder    = `(?:` + pathWord + `|[^\\/\s"'<>|:,()*.]+(?: [^\\/\s"'<>|:,*]+){1,2})[\\/]+`
	driveRoot = `(?:[a-zA-Z]:\\+|\\\\+)`
	homeRoot  = `(?:/home/|/Users/|[a-zA-Z]:[\\/]+Users[\\/]+)`
)

var (
	// A home folder alone would be cut down to the very name that is private.
	homeFolder = regexp.MustCompile(wordStart + homeRoot + pathWord + `[\\/]*($|["'>,:)]|\s+(?:[^A-Z]|$))`)
	fullPath   = regexp.MustCompile(wordStart + `(?:(?:` + pathRoot + `|` + driveRoot + `)(?:` + folder + `)+|~[\w.-]*/)(` + pathWord + `)`)
	// PyTorch's trace handler names its files HOST_PID.TIME.pt.trace.json.
	traceFile = regexp.MustCompile(`[\w.-]+_\d+\.\d+\.pt\.trace\b`)
	sshTarget = regexp.MustCompile(`\bssh:[^\s,;)]+`)
)

// publicText cuts absolute paths down to the file's name, and drops the host from an ssh target or a trace's name.
// Paths are where a trace gives away who recorded it, and on what machine.
func publicText(text string) string {
	if strings.Contains(text, ".pt.trace") {
		text = traceFile.ReplaceAllString(text, "pt.trace")
	}
	if !strings.ContainsAny(text, `/\:`) {
		return text
	}
	text = homeFolder.ReplaceAllString(text, "$1~$2")
	text = fullPath.ReplaceAllString(text, "$1$2")
	return sshTarget.ReplaceAllString(text, "ssh")
}

// public returns a copy of value with publicText applied to every exported string in it. Reflection means that a
// field added to a result later cannot leak by being forgotten here. Rows that hold no text are shared, not copied.
func public[T any](value T) T {
	redact(reflect.ValueOf(&value).Elem())
	return value
}

func redact(v reflect.Value) {
	if !v.CanSet() || !holdsText(v.Type()) {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(publicText(v.String()))
	case reflect.Struct:
		for _, field := range v.Fields() {
			redact(field)
		}
	case reflect.Pointer:
		if !v.IsNil() {
			original := v.Elem()
			v.Set(reflect.New(original.Type()))
			v.Elem().Set(original)
			redact(v.Elem())
		}
	case reflect.Slice:
		if !v.IsNil() {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		for i := range v.Len() {
			redact(v.Index(i))
		}
	default:
	}
}

func holdsText(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.String:
		return true
	case reflect.Slice, reflect.Pointer:
		return holdsText(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() && holdsText(field.Type) {
				return true
			}
		}
	default:
	}
	return false
}
