// Package units parses sizes, durations and counts as people type them, and
// formats them for people to read.
package units

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	leadingNumber = regexp.MustCompile(`^([+-]?[\d.,][\d.,_' ]*(?:e[+-]?\d+)?)\s*(.*)$`)
	commaGroups   = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	pointGroups   = regexp.MustCompile(`^[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)
	spaceGroups   = regexp.MustCompile(`^\d{1,3}([ ']\d{3})+([.,]\d*)?$`)
	lookalikes    = strings.NewReplacer("−", "-", "–", "-", "’", "'", "μ", "u", "\u200b", "", "\ufeff", "")
)

// plain folds case, width, spacing and look-alike characters, so that the
// parsers see one spelling of each thing.
func plain(text string) string {
	text = lookalikes.Replace(strings.ToLower(norm.NFKC.String(text)))
	return strings.Join(strings.Fields(text), " ")
}

// splitUnit separates a leading number from whatever follows it.
func splitUnit(text string) (number, unit string, ok bool) {
	match := leadingNumber.FindStringSubmatch(text)
	if match == nil {
		return "", "", false
	}
	return strings.TrimSpace(match[1]), match[2], true
}

// parseNumber reads a non-negative number with a decimal point or comma and
// optional digit grouping. "1,500" is 1500 where only whole numbers make
// sense, and is refused as ambiguous elsewhere.
func parseNumber(text string, whole bool) (float64, error) {
	if strings.HasPrefix(text, "-") {
		return 0, errors.New("cannot be negative")
	}
	digits := strings.ReplaceAll(strings.TrimPrefix(text, "+"), "_", "")
	commas, points := strings.Count(digits, ","), strings.Count(digits, ".")
	switch {
	case spaceGroups.MatchString(digits):
		digits = strings.NewReplacer(" ", "", "'", "").Replace(digits)
	case commaGroups.MatchString(digits):
		grouped := strings.ReplaceAll(digits, ",", "")
		if !whole && commas == 1 && points == 0 {
			return 0, fmt.Errorf("%q is ambiguous: write %s or %s", text, grouped, strings.Replace(digits, ",", ".", 1))
		}
		digits = grouped
	case pointGroups.MatchString(digits):
		grouped := strings.ReplaceAll(digits, ".", "")
		if commas+points > 1 {
			digits = grouped
		} else if whole {
			return 0, fmt.Errorf("%q is ambiguous: write a whole number without a point, such as %s", text, grouped)
		}
	}
	value, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	if errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%q is far too large", text)
	}
	if err != nil {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	if whole && value != math.Trunc(value) {
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	return value, nil
}

// ParseCount reads a whole number such as "100", "1,000" or "1e3".
func ParseCount(text string) (int, error) {
	number, rest, ok := splitUnit(plain(text))
	if !ok || rest != "" {
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	value, err := parseNumber(number, true)
	if err != nil {
		return 0, err
	}
	if value > math.MaxInt32 {
		return 0, fmt.Errorf("%q is far too large", text)
	}
	return int(value), nil
}

// ParseFraction reads a ratio such as "0.5", "0,5" or "50%".
func ParseFraction(text string) (float64, error) {
	number, rest, ok := splitUnit(plain(text))
	if !ok || (rest != "" && rest != "%") {
		return 0, fmt.Errorf("%q is not a fraction such as 0.5 or 50%%", text)
	}
	value, err := parseNumber(number, false)
	if rest == "%" {
		value /= 100
	}
	return value, err
}

// Count formats a whole number with digit groups: "1,000".
func Count(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Plural formats a count with its noun: "1 kernel", "1,000 kernels", "2 copies".
func Plural(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Percent formats a ratio without ever rounding a part to none or to all.
func Percent(ratio float64) string {
	percent := ratio * 100
	switch {
	case percent > 0 && percent < 0.1:
		return "under 0.1%"
	case percent > 99.9 && percent < 100:
		return "over 99.9%"
	case percent > 0 && percent < 10, percent > 99 && percent < 100:
		return fmt.Sprintf("%.1f%%", percent)
	}
	return fmt.Sprintf("%.0f%%", percent)
}

// threeDigits formats a value below 1,000 to three significant digits.
func threeDigits(value float64) string {
	switch {
	case value < 9.995:
		return strconv.FormatFloat(value, 'f', 2, 64)
	case value < 99.95:
		return strconv.FormatFloat(value, 'f', 1, 64)
	}
	return strconv.FormatFloat(value, 'f', 0, 64)
}

func trimZeros(number string) string {
	if !strings.Contains(number, ".") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}
