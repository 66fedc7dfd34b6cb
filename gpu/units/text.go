package units

// Shorten cuts text to so many characters, the last of them an ellipsis.
func Shorten(text string, longest int) string {
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}
