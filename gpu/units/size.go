package units

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Size is an amount of data, with the tensor it came from if it was typed as one.
type Size struct {
	Bytes int64
	Shape []int64 // empty for a scalar, and for a size given in bytes
	DType string  // PyTorch's name; empty for a size given in bytes
}

// largestSize keeps byte counts exact in a float64.
const largestSize = 1 << 52

var dtypeBytes = map[string]int64{
	"bool": 1, "int8": 1, "uint8": 1, "float8_e4m3fn": 1, "float8_e5m2": 1,
	"int16": 2, "uint16": 2, "float16": 2, "bfloat16": 2,
	"int32": 4, "uint32": 4, "float32": 4,
	"int64": 8, "uint64": 8, "float64": 8, "complex64": 8, "complex128": 16,
}

var dtypeAliases = map[string]string{
	"float": "float32", "fp32": "float32", "f32": "float32",
	"double": "float64", "fp64": "float64", "f64": "float64",
	"half": "float16", "fp16": "float16", "f16": "float16", "bf16": "bfloat16",
	"float8": "float8_e4m3fn", "fp8": "float8_e4m3fn",
	"long": "int64", "i64": "int64", "int": "int32", "i32": "int32",
	"short": "int16", "i16": "int16", "i8": "int8", "u8": "uint8",
	"cfloat": "complex64", "cdouble": "complex128",
}

// byteUnits runs from the largest unit down.
var byteUnits = []struct {
	name, spelled string
	bytes         int64
}{
	{"TiB", "tebibyte", 1 << 40}, {"TB", "terabyte", 1e12},
	{"GiB", "gibibyte", 1 << 30}, {"GB", "gigabyte", 1e9},
	{"MiB", "mebibyte", 1 << 20}, {"MB", "megabyte", 1e6},
	{"KiB", "kibibyte", 1 << 10}, {"kB", "kilobyte", 1e3},
	{"B", "byte", 1},
}

var (
	tensorNoise = regexp.MustCompile(`torch\.size|\b(torch|numpy|np|jnp|tf)\.|\b(dtype|shape|size)\b ?[=:]?|["']`)
	word        = regexp.MustCompile(`[a-wyz][a-z0-9_]*`)
	timesSign   = regexp.MustCompile(`[x×✕*·]`)
	listSign    = regexp.MustCompile(`[,; ]+`)
	shapeOnly   = regexp.MustCompile(`^[-\d ,]*[\[(x×✕*][-\d ,x×✕*\[\]()]*$`)
)

// ParseSize reads bytes ("600 kB", "64MiB") or a shape and element type
// ("500×300 float32", "torch.Size([2, 3]) torch.int64"). KB means 1,000 bytes.
func ParseSize(text string) (Size, error) {
	cleaned := strings.TrimSpace(tensorNoise.ReplaceAllString(plain(text), ""))
	for _, at := range word.FindAllStringIndex(cleaned, -1) {
		name := cleaned[at[0]:at[1]]
		if dtype, ok := dtypeNamed(name); ok {
			return parseTensor(cleaned[:at[0]]+" "+cleaned[at[1]:], dtype)
		}
	}
	if shapeOnly.MatchString(cleaned) {
		return Size{}, fmt.Errorf("add the element type, as in \"%s float32\"", strings.TrimSpace(text))
	}
	return parseBytes(cleaned, text)
}

func dtypeNamed(name string) (string, bool) {
	for _, spelling := range []string{name, strings.TrimSuffix(name, "s")} {
		if canonical, ok := dtypeAliases[spelling]; ok {
			return canonical, true
		}
		if _, ok := dtypeBytes[spelling]; ok {
			return spelling, true
		}
	}
	return "", false
}

func parseTensor(shape, dtype string) (Size, error) {
	bracketed := strings.ContainsAny(shape, "[(")
	shape = strings.Trim(shape, "[]() ,;")
	var dims []string
	switch {
	case shape == "" && !bracketed:
		return Size{}, fmt.Errorf("add the shape, as in \"500×300 %s\"", dtype)
	case shape == "": // a scalar
	case timesSign.MatchString(shape):
		dims = timesSign.Split(strings.TrimRight(shape, "x×✕*· "), -1)
	case !bracketed && (commaGroups.MatchString(shape) || spaceGroups.MatchString(shape)):
		return Size{}, fmt.Errorf("%q is ambiguous: write [%s] for a shape or %s for one length",
			shape, listSign.ReplaceAllString(shape, ", "), listSign.ReplaceAllString(shape, ""))
	default:
		dims = listSign.Split(shape, -1)
	}
	size := Size{Bytes: dtypeBytes[dtype], DType: dtype}
	for _, dim := range dims {
		number, rest, ok := splitUnit(strings.TrimSpace(dim))
		if !ok || rest != "" {
			return Size{}, fmt.Errorf("%q is not a length in a shape such as \"500×300 %s\"", dim, dtype)
		}
		length, err := parseNumber(number, true)
		if err != nil {
			return Size{}, err
		}
		if length*float64(max(size.Bytes, 1)) > largestSize {
			return Size{}, errors.New("the tensor is far too large")
		}
		size.Shape = append(size.Shape, int64(length))
		size.Bytes *= int64(length)
	}
	return size, nil
}

func parseBytes(cleaned, typed string) (Size, error) {
	number, unit, ok := splitUnit(cleaned)
	if !ok || strings.ContainsAny(unit, "x×✕*[]()") {
		if name := word.FindString(cleaned); name != "" && name != cleaned {
			return Size{}, fmt.Errorf("unknown element type %q: use one such as float32, float16, int64 or uint8", name)
		}
		return Size{}, fmt.Errorf("%q is not a size such as \"500×300 float32\" or \"600 kB\"", typed)
	}
	scale := byteUnitNamed(unit)
	if scale == 0 {
		return Size{}, fmt.Errorf("unknown unit %q: use B, kB, MB, GB, KiB, MiB or GiB, or an element type such as float32", unit)
	}
	value, err := parseNumber(number, scale == 1)
	if err != nil {
		return Size{}, err
	}
	if value*float64(scale) > largestSize {
		return Size{}, fmt.Errorf("%q is far too large", typed)
	}
	return Size{Bytes: int64(math.Round(value * float64(scale)))}, nil
}

func byteUnitNamed(name string) int64 {
	for _, unit := range byteUnits {
		short := strings.ToLower(unit.name)
		if name == short || name+"b" == short || strings.TrimSuffix(name, "s") == unit.spelled {
			return unit.bytes
		}
	}
	return 0
}

// String is the spelling that ParseSize reads back unchanged.
func (s Size) String() string {
	if s.DType == "" {
		for _, unit := range byteUnits {
			if s.Bytes >= unit.bytes && s.Bytes%unit.bytes == 0 {
				return fmt.Sprintf("%d %s", s.Bytes/unit.bytes, unit.name)
			}
		}
		return "0 B"
	}
	if len(s.Shape) == 0 {
		return "[] " + s.DType
	}
	dims := make([]string, len(s.Shape))
	for i, length := range s.Shape {
		dims[i] = strconv.FormatInt(length, 10)
	}
	return strings.Join(dims, "×") + " " + s.DType
}

// Bytes formats a byte count for reading: "600 kB", "5.53 MB", and "64 MiB"
// for a round binary size.
func Bytes(n int64) string {
	for _, unit := range byteUnits {
		binary := strings.Contains(unit.name, "i")
		switch {
		case binary && n >= unit.bytes && n%unit.bytes == 0 && n%1000 != 0:
			return fmt.Sprintf("%d %s", n/unit.bytes, unit.name)
		case !binary && float64(n) >= 0.9995*float64(unit.bytes):
			return trimZeros(threeDigits(float64(n)/float64(unit.bytes))) + " " + unit.name
		}
	}
	return "0 B"
}

// Bandwidth formats the rate of moving bytes in d: "55.4 GB/s".
func Bandwidth(bytes int64, d time.Duration) string {
	if d <= 0 {
		return "an unmeasurable rate"
	}
	perNanosecond := float64(bytes) / float64(d)
	if perNanosecond < 0.9995 {
		return threeDigits(perNanosecond*1e3) + " MB/s"
	}
	return threeDigits(perNanosecond) + " GB/s"
}
