package config

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/redrain/redrain/config/internal/document"
	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/spelling"
)

// value is a position in the file and what is written there, if anything.
// Reading a bad value reports it and yields zero, so that checking goes on.
type value struct {
	position
	node   *document.Node
	report *report
}

// readRoot reports the problems of a text's syntax, and whether they leave a value to read.
func readRoot(text []byte, r *report) (value, bool) {
	root, problems := document.Read(text)
	for _, problem := range problems {
		r.addError(position{line: problem.Line}, problem.Message)
	}
	if root == nil {
		return value{}, false
	}
	return value{position{line: root.Line}, root, r}, true
}

// given takes null for a key that was left out.
func (v value) given() bool { return v.node != nil && v.node.Kind != document.Null }

// filled also excludes a key with nothing after it.
func (v value) filled() bool { return v.given() && v.node.Kind != document.Empty }

func (v value) isEmptyList() bool {
	return v.given() && v.node.Kind == document.List && len(v.node.Items) == 0
}

func (v value) refuse(code message.Code, format string, args ...any) {
	v.report.add(v.position, code, format, args...)
}

// read parses a scalar, and reports whether there was a good one.
func read[T any](v value, parse func(string) (T, error)) (result T, ok bool) {
	switch {
	case !v.given():
	case v.node.Kind == document.Empty:
		v.refuse("campaign:no_value", "has no value; write one, or remove it")
	case v.node.Kind != document.Scalar:
		v.refuse("campaign:not_scalar", "takes one value, not a list or a map; if this is text, put it in quotes")
	default:
		parsed, err := parse(v.node.Text)
		if err == nil {
			return parsed, true
		}
		v.report.addError(v.position, err)
	}
	return result, false
}

// readOr parses a scalar, or returns the default.
func readOr[T any](v value, parse func(string) (T, error), byDefault T) T {
	if result, ok := read(v, parse); ok {
		return result
	}
	return byDefault
}

func (v value) list() []value {
	if !v.given() {
		return nil
	}
	if v.node.Kind != document.List {
		v.refuse("campaign:not_list", `takes a list; write [a, b], or one "- " line for each entry`)
	}
	items := make([]value, 0, len(v.node.Items))
	for i, node := range v.node.Items {
		if item := (value{position{node.Line, fmt.Sprintf("%s[%d]", v.path, i)}, node, v.report}); item.filled() {
			items = append(items, item)
		} else {
			item.refuse("campaign:empty_item", "is empty; fill it in, or remove it")
		}
	}
	return items
}

// fields yields the keys and values of a map whose keys are ids.
func (v value) fields(example string) iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		if v.given() && v.node.Kind != document.Map {
			v.refuse("campaign:not_counts", "takes ids, each with a number; write %s", example)
		}
		for i := 0; v.given() && i < len(v.node.Fields); i++ {
			field := v.node.Fields[i]
			inner := value{position{field.Line, v.path}, field.Value, v.report}
			if !inner.given() {
				inner.refuse("campaign:no_value", "has no value; write one, or remove it")
			} else if !yield(field.Key, inner) {
				return
			}
		}
	}
}

// json returns a map whose keys are the writer's own.
func (v value) json() json.RawMessage {
	if !v.filled() {
		return nil
	}
	if v.node.Kind != document.Map {
		v.refuse("campaign:not_map", "takes keys and values; write {key: value}")
		return nil
	}
	encoded, problem := v.node.JSON()
	if problem != nil {
		v.report.addError(position{problem.Line, v.path}, problem.Message)
	}
	return encoded
}

// object is a map whose keys have been checked.
type object struct {
	value
	excused []string // keys whose absence another problem already explains
	refused []string // keys that have been read and had a problem
}

func (v value) object(keys []Key) object {
	o := object{value: v}
	if !v.filled() {
		return o
	}
	names := make([]string, len(keys))
	for i := range keys {
		names[i] = keys[i].Name
	}
	if v.node.Kind != document.Map {
		v.refuse("campaign:not_object", "takes keys and values; write some of %s, each as key: value", strings.Join(names, ", "))
		o.excused = names
	}
	for _, field := range v.node.Fields {
		if slices.Contains(names, field.Key) {
			continue
		}
		at, key, meant := position{field.Line, v.path}, quote(field.Key), v.report.meant(spelling.Misspelled, field.Key, slices.Values(names))
		switch o.excused = append(o.excused, meant); {
		case strings.IndexAny(field.Key, "0123456789") == 0 && field.Value.Kind != document.Scalar:
			v.report.add(at, "campaign:comma_in_value", "unknown key %s; between { and } a comma ends the value, so write numbers like 1500 or 0.5, and put other text with commas in quotes", key)
		case meant != "" && !o.get(meant).given(): // beside that key, this is another
			v.report.add(at, "campaign:misspelt_key", "unknown key %s; did you mean %s?", key, quote(meant))
		default:
			v.report.add(at, "campaign:unknown_key", "unknown key %s; the keys here are %s", key, strings.Join(names, ", "))
		}
	}
	return o
}

func (o object) get(key string) value {
	v := value{position: position{o.line, strings.TrimPrefix(o.path+"."+key, ".")}, report: o.report}
	if o.given() {
		if i := slices.IndexFunc(o.node.Fields, func(f document.Field) bool { return f.Key == key }); i >= 0 {
			v.line, v.node = o.node.Fields[i].Line, o.node.Fields[i].Value
		}
	}
	return v
}

// accepted reports whether a key was read without a problem, given or not.
func (o object) accepted(key string) bool { return !slices.Contains(o.refused, key) }

// has reports whether a key was given, and read without a problem.
func (o object) has(key string) bool { return o.accepted(key) && o.get(key).given() }

// need refuses the absence of a key. A form has no field for a list of entries, so those have their own codes.
func (o object) need(key, example string) {
	const format = "is missing; add it, such as %s: %s"
	switch v := o.get(key); {
	case v.given() || slices.Contains(o.excused, key):
	case key == "prizes" || key == "drops":
		v.refuse("campaign:no_prizes", format, key, example)
	case key == "tasks":
		v.refuse("campaign:no_tasks", format, key, example)
	default:
		v.refuse("campaign:missing", format, key, example)
	}
}
