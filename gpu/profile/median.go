package profile

import (
	"cmp"
	"math"
	"reflect"
	"slices"
)

// Median combines measurements of one GPU, number by number. Of two it takes the lower, since
// disturbances add time. Their curves have the same sizes as far as they go, and it keeps those that most reach.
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
		first.SetInt(lowerMedian(values, reflect.Value.Int))
	case first.CanFloat():
		first.SetFloat(math.Round(lowerMedian(values, reflect.Value.Float)*1e3) / 1e3)
	}
}

func medianCurve(curves []reflect.Value) (median Curve) {
	for i := range lowerMedian(curves, reflect.Value.Len) {
		var points []reflect.Value
		for _, curve := range curves {
			if i < curve.Len() {
				points = append(points, curve.Index(i))
			}
		}
		storeMedian(points)
		median = append(median, points[0].Interface().(Point))
	}
	return median
}

func lowerMedian[T cmp.Ordered](values []reflect.Value, number func(reflect.Value) T) T {
	numbers := make([]T, len(values))
	for i, value := range values {
		numbers[i] = number(value)
	}
	slices.Sort(numbers)
	return numbers[(len(numbers)-1)/2]
}
