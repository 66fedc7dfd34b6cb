package tomlfile

import (
	"strings"
	"testing"
)

func TestMessagesNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"\nsize = 600 kB":        `line 2, "size = 600 kB": put text, sizes and times in quotes`,
		"size = False":           "true and false in lower case",
		"size = [500, 300]":      "a shape goes in quotes",
		"size = 4":               "takes no integer value",
		`names = "a"`:            "takes a list in brackets",
		`format = "1"`:           "remove the quotes",
		"size = “4 kB”":          "U+201C '“' can stand only inside straight quotes",
		"size =\u00a0'4 kB'":     "U+00A0",
		"size = 'caf\xe9'":       "save it as UTF-8",
		"format = 1\rsize = 'a'": "bare carriage return",
		"size = 'a'\nsize = 'b'": "already defined",
		"sise = 'a'":             `line 1: unknown key "sise"`,
		"format = 2\nnew = 1":    "update SyncScope",
		"format = -1":            "must be 1 or more",
	} {
		var file struct {
			Format int
			Size   string
			Names  []string
		}
		if err := Decode([]byte(text), 1, &file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\n got: %v\nwant: %s", text, err, want)
		}
	}
}
