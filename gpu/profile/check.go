package profile

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
)

func (p *Profile) check() error {
	tables := []reflect.Value{reflect.ValueOf(p.Host), reflect.ValueOf(p.Device), reflect.ValueOf(p.Curves)}
	for _, optional := range []any{p.Cache, p.Freed, p.Pool, p.Managed} {
		if table := reflect.ValueOf(optional); !table.IsZero() {
			tables = append(tables, table)
		}
	}
	for _, table := range tables {
		for field, value := range table.Fields() {
			key, options, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if value.IsZero() && strings.Contains(options, "omitempty") {
				continue
			}
			if err := checkValue(value); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	if p.Name == "" {
		return errors.New("name: is missing")
	}
	return nil
}

// checkValue goes by type, so that a new cost is checked without being listed.
func checkValue(value reflect.Value) error {
	const slowestShare = 0.01
	switch v := value.Interface().(type) {
	case Curve:
		return v.check()
	case Micros:
		if !v.valid() {
			return errors.New("must be from 0 to 10 minutes")
		}
	case float64:
		if !(v >= slowestShare && v <= 1) {
			return fmt.Errorf("must be from %v to 1", slowestShare)
		}
	default:
		if value.Int() < 1 {
			return errors.New("must be at least 1")
		}
	}
	return nil
}
