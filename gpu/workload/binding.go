package workload

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"syncscope/gpu/units"
)

// binding converts one field to and from text.
type binding struct {
	get    func() string
	set    func(string) error
	quoted bool // a string in TOML, not a number or a boolean
}

func bind[T comparable](value *T, initial T, quoted bool, parse func(string) (T, error), format func(T) string) binding {
	return binding{
		quoted: quoted,
		get: func() string {
			if *value == initial {
				return ""
			}
			return format(*value)
		},
		set: func(text string) (err error) {
			parsed := initial
			if text != "" {
				if parsed, err = parse(text); err != nil {
					return err
				}
			}
			*value = parsed
			return nil
		},
	}
}

func identity(text string) string { return text }

func bindName(value *string) binding { return bind(value, "", true, parseName, identity) }

func bindDuration(value *time.Duration) binding {
	return bind(value, 0, true, units.ParseDuration, units.ExactDuration)
}

func bindCount(value *int, initial int) binding {
	return bind(value, initial, false, func(text string) (int, error) {
		count, err := units.ParseCount(text)
		if err == nil && count < 1 {
			err = errors.New("must be at least 1")
		}
		return count, err
	}, strconv.Itoa)
}

// bindSwitch stores whether a switch differs from its default.
func bindSwitch(flipped *bool, onByDefault bool) binding {
	return bind(flipped, false, false, func(text string) (bool, error) {
		switch strings.ToLower(text) {
		case "true", "yes", "on", "1":
			return !onByDefault, nil
		case "false", "no", "off", "0":
			return onByDefault, nil
		}
		return false, fmt.Errorf("%q is neither true nor false", text)
	}, func(bool) string { return strconv.FormatBool(!onByDefault) })
}

func bindChoice[T ~string](value *T, choices []T) binding {
	return bind(value, "", true, func(text string) (T, error) { return parseChoice(text, choices) },
		func(choice T) string { return string(choice) })
}

func bindSize(value *units.Size) binding {
	return binding{
		quoted: true,
		get: func() string {
			if value.Bytes == 0 {
				return ""
			}
			return value.String()
		},
		set: func(text string) (err error) {
			var size units.Size
			if text != "" {
				if size, err = units.ParseSize(text); err != nil {
					return err
				} else if size.Bytes == 0 {
					return errors.New("must be at least 1 byte")
				}
			}
			*value = size
			return nil
		},
	}
}

func bindStreams(value *[]string) binding {
	return binding{
		get: func() string { return strings.Join(*value, ", ") },
		set: func(text string) error {
			streams, err := parseStreams(strings.Split(text, ","))
			if err == nil {
				*value = streams
			}
			return err
		},
	}
}

func parseStreams(names []string) (streams []string, err error) {
	for _, name := range names {
		if name, err = parseStream(strings.TrimSpace(name)); err != nil {
			return nil, err
		} else if name != "" {
			streams = append(streams, name)
		}
	}
	return streams, nil
}

func parseName(text string) (string, error) {
	if utf8.RuneCountInString(text) > MaxNameLength {
		return "", fmt.Errorf("is longer than %s", units.Plural(MaxNameLength, "character"))
	}
	return norm.NFC.String(strings.ToValidUTF8(text, "\uFFFD")), nil
}

// parseStream folds the case of "Default", which would otherwise silently name
// a stream that waits for nothing.
func parseStream(text string) (string, error) {
	if strings.EqualFold(text, DefaultStream) {
		return DefaultStream, nil
	}
	return parseName(text)
}

func parseShare(text string) (float64, error) {
	share, err := units.ParseFraction(text)
	if err == nil && (share <= 0 || share > 1) {
		err = errors.New("must be above 0 and at most 1")
	}
	return share, err
}

func parseChoice[T ~string](text string, choices []T) (T, error) {
	folded := T(strings.NewReplacer(" ", "-", "_", "-").Replace(strings.ToLower(strings.TrimSpace(norm.NFKC.String(text)))))
	if !slices.Contains(choices, folded) {
		return "", fmt.Errorf("%q is not one of %s", text, list(choices))
	}
	return folded, nil
}

func list[T ~string](items []T) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = string(item)
	}
	return strings.Join(names, ", ")
}
