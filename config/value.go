package config

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/redrain/redrain/config/internal/document"
)

// value is a place in the file and what is written there, if anything.
// Reading a bad value reports it and yields zero, so that checking goes on.
type value struct {
	place
	node   *document.Node
	report *report
}

// readRoot reports the faults of a text's syntax, and whether they leave a value to read.
func readRoot(text []byte, r *report) (value, bool) {
	root, faults := document.Read(text)
	for _, fault := range faults {
		r.add(place{line: fault.Line}, "%s", fault.Message)
	}
	if root == nil {
		return value{}, false
	}
	return value{place{line: root.Line}, root, r}, true
}

func (v value) given() bool { return v.node != nil && v.node.Kind != document.Null }

func (v value) refuse(format string, args ...any) { v.report.add(v.place, format, args...) }

// read parses a scalar, and reports whether there was a good one.
func read[T any](v value, parse func(string) (T, error)) (result T, ok bool) {
	switch {
	case !v.given():
	case v.node.Kind == document.Empty:
		v.refuse("has no value; write one, or remove it")
	case v.node.Kind != document.Scalar:
		v.refuse("takes one value, not a list or a map; if this is text, put it in quotes")
	default:
		parsed, err := parse(v.node.Text)
		if err == nil {
			return parsed, true
		}
		v.refuse("%v", err)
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
		v.refuse(`takes a list; write [a, b], or one "- " line for each entry`)
	}
	items := make([]value, 0, len(v.node.Items))
	for i, node := range v.node.Items {
		item := value{place{node.Line, fmt.Sprintf("%s[%d]", v.path, i)}, node, v.report}
		if node.Kind == document.Null || node.Kind == document.Empty {
			item.refuse("is empty; fill it in, or remove it")
			continue
		}
		items = append(items, item)
	}
	return items
}

func (v value) filledList(advice string) []value {
	if v.given() && v.node.Kind == document.List && len(v.node.Items) == 0 {
		v.refuse("is an empty list; %s", advice)
	}
	return v.list()
}

func (v value) params() json.RawMessage {
	if !v.given() || v.node.Kind == document.Empty {
		return nil
	}
	if v.node.Kind != document.Map {
		v.refuse("takes keys and values; write {key: value}")
		return nil
	}
	params, fault := v.node.JSON()
	if fault != nil {
		v.report.add(place{fault.Line, v.path}, "%s", fault.Message)
	}
	return params
}

// object is a map whose keys have been checked.
type object struct {
	value
	excused []string // keys whose absence another problem already explains
}

func (v value) object(keys ...string) object {
	o := object{value: v}
	if !v.given() || v.node.Kind == document.Empty {
		return o
	}
	if v.node.Kind != document.Map {
		v.refuse("takes keys and values; write some of %s, each as key: value", strings.Join(keys, ", "))
		o.excused = keys
	}
	for _, field := range v.node.Fields {
		if !slices.Contains(keys, field.Key) {
			o.excused = append(o.excused, v.report.closest(field.Key, keys))
			advice := v.report.suggest(field.Key, keys, "the keys here are "+strings.Join(keys, ", "))
			if strings.IndexAny(field.Key, "0123456789") == 0 && field.Value.Kind != document.Scalar {
				advice = "between { and } a comma ends the value, so write numbers like 1500 or 0.5, and put other text with commas in quotes"
			}
			v.report.add(place{field.Line, v.path}, "unknown key %s; %s", quote(field.Key), advice)
		}
	}
	return o
}

func (o object) get(key string) value {
	v := value{place: place{o.line, strings.TrimPrefix(o.path+"."+key, ".")}, report: o.report}
	if o.given() {
		if i := slices.IndexFunc(o.node.Fields, func(f document.Field) bool { return f.Key == key }); i >= 0 {
			v.line, v.node = o.node.Fields[i].Line, o.node.Fields[i].Value
		}
	}
	return v
}

// need is get for a required key.
func (o object) need(key, example string) value {
	v := o.get(key)
	if !v.given() && !slices.Contains(o.excused, key) {
		v.refuse("is missing; add it, such as %s: %s", key, example)
	}
	return v
}
