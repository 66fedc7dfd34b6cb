package workload

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"syncscope/gpu/tomlfile"
)

// Format is the version of the workload file that this build writes.
const Format = 1

// typed is a TOML value as it was written, so that `count = 100` and
// `count = "100"` both reach the parsers that the form uses.
type typed struct {
	text   string // a list's is its TOML
	isList bool
	isOdd  bool // a table, or a list of more than names
}

func (t *typed) UnmarshalText(text []byte) error {
	t.text = string(text)
	return nil
}

// UnmarshalTOML is there for lists, which the decoder does not pass to UnmarshalText.
func (t *typed) UnmarshalTOML(value []byte) error {
	line := append([]byte("value = "), value...)
	if t.isList = bytes.HasPrefix(value, []byte("[")); t.isList {
		t.text = string(value)
		t.isOdd = toml.Unmarshal(line, &struct{ Value []string }{}) != nil
		return nil
	}
	t.isOdd = bytes.HasPrefix(value, []byte("{")) || toml.Unmarshal(line, &struct{ Value *typed }{t}) != nil
	return nil
}

// give passes the value to a field's setter, if it has the right form.
func (t typed) give(field Field, set func(Field, string) error) error {
	takesList := field == FieldReads || field == FieldWrites
	switch {
	case takesList && t.isOdd:
		return errors.New(`takes a list of names in quotes, as in ["a", "b"]`)
	case t.isList && !takesList && !slices.Contains(streamLists, field):
		return errors.New(`takes one value, not a list; a shape goes in quotes, as in "[500, 300] float32"`)
	case t.isOdd && !t.isList:
		return errors.New("takes one value, not a table")
	}
	return set(field, t.text)
}

// Document is a workload as decoded from TOML. Other files embed it as a table.
type Document struct {
	Format          int               `toml:"format"`
	Name            typed             `toml:"name"`
	Iterations      typed             `toml:"iterations"`
	Lanes           typed             `toml:"lanes"`
	Items           typed             `toml:"items"`
	BlockingStreams []string          `toml:"blocking_streams"`
	LaunchBlocking  typed             `toml:"launch_blocking"`
	Cold            typed             `toml:"cold"`
	Graph           typed             `toml:"graph"`
	Steps           []map[Field]typed `toml:"step"` // which keys are known depends on the op

	SharedStreams       []string `toml:"shared_streams"`
	HighPriorityStreams []string `toml:"high_priority_streams"`
}

// Workload interprets and validates the document.
func (d Document) Workload() (Workload, error) {
	if err := tomlfile.CheckFormat(d.Format, Format); err != nil {
		return Workload{}, err
	}
	w := New("")
	var problems Problems
	note := func(step int, field Field, err error) {
		if err != nil {
			problems = append(problems, w.Refuse(step, field, err.Error())...)
		}
	}
	settings := map[Field]typed{FieldName: d.Name, FieldIterations: d.Iterations, FieldLanes: d.Lanes,
		FieldItems: d.Items, FieldLaunchBlocking: d.LaunchBlocking, FieldCold: d.Cold, FieldGraph: d.Graph}
	lists := map[Field][]string{FieldBlockingStreams: d.BlockingStreams, FieldSharedStreams: d.SharedStreams,
		FieldHighPriorityStreams: d.HighPriorityStreams}
	var err error
	for _, field := range Fields() {
		if names := w.binding(field).names; names != nil {
			*names, err = parseList(lists[field], parseStream)
		} else {
			err = settings[field].give(field, w.Set)
		}
		note(WholeWorkload, field, err)
	}

	w.Steps = make([]Step, len(d.Steps))
	for i, table := range d.Steps {
		step := &w.Steps[i]
		table, repeated := foldKeys(table)
		step.Op, err = parseChoice(table[FieldOp].text, Ops())
		err = cmp.Or(notModelled(table[FieldOp].text), err)
		note(i, FieldLabel, table[FieldLabel].give(FieldLabel, step.Set))
		if _, given := table[FieldOp]; !given {
			err = fmt.Errorf("is missing: give one of %s", list(Ops()))
		}
		if note(i, FieldOp, err); err != nil {
			continue
		}
		if repeated != "" {
			note(i, repeated, errors.New("is given twice"))
		}
		for _, field := range slices.Sorted(maps.Keys(table)) {
			if field != FieldOp && field != FieldLabel {
				note(i, field, cmp.Or(step.Op.refuseKey(field), table[field].give(field, step.Set)))
			}
		}
	}
	if len(problems) > 0 {
		return w, problems
	}
	return w, w.Validate()
}

// foldKeys ignores case in a step's keys, as the decoder does in the
// workload's own. It names a key that then stands twice.
func foldKeys(table map[Field]typed) (folded map[Field]typed, repeated Field) {
	folded = make(map[Field]typed, len(table))
	for key, value := range table {
		key = Field(strings.ToLower(string(key)))
		if _, seen := folded[key]; seen {
			repeated = max(repeated, key)
		}
		folded[key] = value
	}
	return folded, repeated
}

// Parse reads a workload file's content.
func Parse(data []byte) (Workload, error) {
	var document Document
	if err := tomlfile.Decode(data, Format, &document); err != nil {
		if unknown, ok := errors.AsType[*tomlfile.UnknownKeyError](err); ok && explainKey(unknown.Key) != nil {
			err = fmt.Errorf("line %d, %s: %w", unknown.Line, unknown.Key, explainKey(unknown.Key))
		}
		return Workload{}, err
	}
	return document.Workload()
}

// Load reads a workload file.
func Load(path string) (Workload, error) {
	data, err := tomlfile.Read(path)
	if err != nil {
		return Workload{}, err
	}
	return Parse(data)
}

// MarshalText writes the workload file, leaving out what has its default.
// Inside JSON a workload is this text too, so there is one format to keep.
func (w Workload) MarshalText() ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, "format = %d\n", Format)
	for _, field := range Fields() {
		writeField(&out, field, w.binding(field))
	}
	for _, step := range w.Steps {
		fmt.Fprintf(&out, "\n[[step]]\nop = '%s'\n", step.Op)
		for _, field := range step.Op.Fields() {
			writeField(&out, field, step.binding(field))
		}
	}
	return out.Bytes(), nil
}

// UnmarshalText is Parse.
func (w *Workload) UnmarshalText(data []byte) (err error) {
	*w, err = Parse(data)
	return err
}

// Equal reports whether two workloads would be saved alike.
func (w Workload) Equal(other Workload) bool {
	mine, _ := w.MarshalText()
	theirs, _ := other.MarshalText()
	return bytes.Equal(mine, theirs)
}

func writeField(out *bytes.Buffer, field Field, value binding) {
	switch text := value.get(); {
	case text == "":
	case value.names != nil:
		writeValue(out, field, *value.names)
	case value.quoted:
		writeValue(out, field, text)
	default:
		fmt.Fprintf(out, "%s = %s\n", field, text)
	}
}

func writeValue[T string | []string](out *bytes.Buffer, field Field, value T) {
	// Strings always encode, and a bytes.Buffer always takes them.
	_ = toml.NewEncoder(out).Encode(map[Field]T{field: value})
}
