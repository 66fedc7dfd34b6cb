package export

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"syncscope/gpu/codegen"
	"syncscope/gpu/workload"
)

// snippet is the code that ends a Markdown answer: a workload in PyTorch, or else code that is already written.
type snippet struct {
	introduction   string
	workload       *workload.Workload // as the user wrote it; nil for none
	language, code string
}

// markdown is empty for a workload whose code would swamp the answer.
func (s snippet) markdown() string {
	const mostLines = 100
	if s.workload != nil && len(s.workload.Steps) <= mostLines {
		code, err := codegen.Snippet(*s.workload, publicText)
		if err != nil || strings.Count(code, "\n") > mostLines {
			return ""
		}
		s.language, s.code = "python", code
	}
	if s.code == "" {
		return ""
	}
	fence := backticks(s.code, 3)
	return s.introduction + "\n\n" + fence + s.language + "\n" + s.code + fence
}

func (d Document) markdown() string {
	blocks := []string{"**" + escapeMarkdown(d.headline) + "** " + escapeMarkdown(d.detail), d.table(mostRows).markdown()}
	for _, r := range d.remarks {
		blocks = append(blocks, "**"+escapeMarkdown(r.title)+":** "+escapeMarkdown(r.text))
	}
	if code := d.snippet.markdown(); code != "" {
		blocks = append(blocks, code)
	}
	for _, s := range d.sources {
		caption := strings.Join(append([]string{s.Caption()}, s.notes...), " · ")
		blocks = append(blocks, fmt.Sprintf("*SyncScope, %s: %s*", s.Origin, escapeMarkdown(caption)))
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

var (
	// Besides CommonMark's own marks: $ starts mathematics and @ a mention on most forums.
	markdownMark = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$@]")
	backtickRun  = regexp.MustCompile("`+")
)

// escapeMarkdown makes text that never starts a line read as it was typed.
func escapeMarkdown(text string) string {
	return markdownMark.ReplaceAllString(singleLine(text), `\$0`)
}

// tableCode sets a label as code in a table's cell, where a pipe would end the cell even inside code.
func tableCode(label string) string {
	label = singleLine(label)
	if label == "" || strings.Contains(label, `\|`) { // which no code span in a table can hold
		return escapeMarkdown(label)
	}
	fence := backticks(label, 1)
	if len(fence) > 1 {
		label = " " + label + " "
	}
	return fence + strings.ReplaceAll(label, "|", `\|`) + fence
}

// backticks is a fence that nothing in text can close.
func backticks(text string, least int) string {
	for _, run := range backtickRun.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func singleLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}
