package profile

import (
	"cmp"
	"math"
	"reflect"
	"slices"
)

// Median combines measurements of one GPU, number by number. Their curves have the
// same sizes as far as they go, and it keeps those that most of them reach.
func Median(passes []Profile) *Profile {
	values := make([]reflect.Value, len(passes))
	for i := range passes {
		values[i] = reflect.ValueOf(&passes[i]).Elem()
	}
	storeMedian(values)
	return &passes[0]
}

// storeMedian overwrites the first value.
func storeMedian(values []reflect.Value) {
	switch first := values[0]; {
	case first.Kind() == reflect.Struct:
		for i := range first.NumField() {
			fields := make([]reflect.Value, len(values))
			for j, value := range values {
				fields[j] = value.Field(i)
			}
			storeMedian(fields)
		}
	case first.Type() == reflect.TypeFor[Curve]():
		first.Set(reflect.ValueOf(medianCurve(values)))
	case first.CanInt():
		low, _ := middle(values, reflect.Value.Int)
		first.SetInt(low)
	case first.CanFloat():
		first.SetFloat(math.Round(median(values)*1e3) / 1e3)
	}
}

func medianCurve(curves []reflect.Value) (combined Curve) {
	length, _ := middle(curves, reflect.Value.Len)
	for i := range length {
		var points []reflect.Value
		for _, curve := range curves {
			if i < curve.Len() {
				points = append(points, curve.Index(i))
			}
		}
		storeMedian(points)
		combined = append(combined, points[0].Interface().(Point))
	}
	return combined
}

// median takes the lower of two middle values that are far apart, since a disturbance adds time.
// To do so always would make every cost low by the host's drift.
func median(values []reflect.Value) float64 {
	const drift = 1.2
	low, high := middle(values, reflect.Value.Float)
	if high > drift*low {
		return low
	}
	return (low + high) / 2
}

// middle is the same number twice, if there is an odd count of them.
func middle[T cmp.Ordered](values []reflect.Value, number func(reflect.Value) T) (low, high T) {
	numbers := make([]T, len(values))
	for i, value := range values {
		numbers[i] = number(value)
	}
	slices.Sort(numbers)
	return numbers[(len(numbers)-1)/2], numbers[len(numbers)/2]
}
