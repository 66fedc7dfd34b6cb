package export

import (
	"reflect"
	"regexp"
	"strings"
)

// A path starts a word and has at least one folder. Any other slash is a division, a unit (GB/s) or a closing tag.
const (
	wordStart = `(^|[^\pL\pN_.)\]}/\\~%])`
	pathRoot  = `(?:[a-zA-Z][a-zA-Z0-9+]*://[^/\s]*/|[a-zA-Z]:[\\/]+|\\\\+|` + remote + `(?:~[\w.-]*)?/)`
	remote    = `(?:[\w.@-]+:)?` // as scp has it
	pathWord  = `[^\\/\s"'<>|:,()*“”]+`
	// A folder's name may hold a few spaces, though not after what looks like a file's name.
	folder = `(?:` + pathWord + `|[^\\/\s"'<>|:,()*.]+(?: [^\\/\s"'<>|:,*]+){1,2})[\\/]+`
	// A home folder is named for its user, who may have several names. So, often, is a folder in one that all share.
	homeFolder   = `[\\/]+(?:home|Users)[\\/]+` + pathWord + `(?: \p{Lu}\pL*)*`
	sharedFolder = `/(?i:homes|home\d|users?|scratch|tmp|data|work)/[\w-]+$`
)

var (
	fullPath = regexp.MustCompile(wordStart + `((?:` + pathRoot + `(?:` + folder + `)+|` + remote + `~[\w.-]*/)(` + pathWord + `))((?: \p{Lu}\pL*)*)`)
	anyHome  = regexp.MustCompile(homeFolder)
	endsHome = regexp.MustCompile(homeFolder + `$`)
	endsOwn  = regexp.MustCompile(sharedFolder)
	// PyTorch's trace handler names its files HOST_PID.TIME.pt.trace.json.
	traceFile = regexp.MustCompile(`[\w.-]+_\d+\.\d+\.pt\.trace\b`)
	address   = regexp.MustCompile(`\b(?:(ssh):|([a-z][a-z0-9+]*)://)[^\s,;)"'”]+`)
)

// publicText cuts absolute paths down to the file's name, and drops the host from an address or a trace's name.
// Paths are where a trace gives away who recorded it, and on what machine.
func publicText(text string) string {
	if strings.Contains(text, ".pt.trace") {
		text = traceFile.ReplaceAllString(text, "pt.trace")
	}
	if !strings.ContainsAny(text, `/\:`) {
		return text
	}
	text = fullPath.ReplaceAllStringFunc(text, lastName)
	text = anyHome.ReplaceAllString(text, "…") // in a path that starts no word, as in -I/home/me
	return address.ReplaceAllString(text, "$1$2")
}

// lastName is what is left of a match of fullPath: its last name, unless that is likely to be a user's.
func lastName(match string) string {
	groups := fullPath.FindStringSubmatch(match)
	before, path, name, capitalised := groups[1], groups[2], groups[3], groups[4]
	switch {
	case endsHome.MatchString(path):
		return before + "…"
	case endsOwn.MatchString(path):
		name = "…"
	}
	return before + name + capitalised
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
