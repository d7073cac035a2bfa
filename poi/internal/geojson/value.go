package geojson

import (
	"bytes"
	"encoding/json"
	"iter"
	"regexp"
)

var stringOrNaN = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// Value is valid JSON as the file spells it, or nil for a missing member.
type Value []byte

// Member is a key of an object, without its quotes and escapes, and its value.
type Member struct {
	Key   []byte
	Value Value
}

// IsNull reports whether the value is null or missing.
func (v Value) IsNull() bool { return len(v) == 0 || v[0] == 'n' }

// IsString reports whether the value is in quotes.
func (v Value) IsString() bool { return len(v) > 0 && v[0] == '"' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return len(v) > 0 && v[0] == '[' }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return len(v) > 0 && v[0] == '{' }

// Text returns what a string says, nothing for null, and all else as written.
func (v Value) Text() []byte {
	switch {
	case v.IsNull():
		return nil
	case !v.IsString():
		return v
	case bytes.IndexByte(v, '\\') < 0:
		return v[1 : len(v)-1]
	}
	var text string
	if json.Unmarshal(v, &text) != nil {
		return v
	}
	return []byte(text)
}

// Items yields the items of an array, and nothing for another value.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		item, rest := cut(v[1:])
		for len(item) > 0 && yield(item) {
			item, rest = cut(rest)
		}
	}
}

// Members yields the members of an object in order, and nothing for another value.
func (v Value) Members() iter.Seq[Member] {
	return func(yield func(Member) bool) {
		if !v.IsObject() {
			return
		}
		for key, rest := cut(v[1:]); len(key) > 0; key, rest = cut(rest) {
			var value Value
			if value, rest = cut(rest); !yield(Member{key.Text(), value}) {
				return
			}
		}
	}
}

// Get returns an object's member, whatever the case of its key.
func (v Value) Get(key string) Value {
	for member := range v.Members() {
		if member.is(key) {
			return member.Value
		}
	}
	return nil
}

func (m Member) is(key string) bool {
	return len(m.Key) == len(key) && bytes.EqualFold(m.Key, []byte(key))
}

func find(members []Member, key string) Value {
	for _, member := range members {
		if member.is(key) {
			return member.Value
		}
	}
	return nil
}

func (v Value) isCollectionType() bool { return bytes.EqualFold(v.Text(), []byte("FeatureCollection")) }

// withoutNaN puts null where Python writes NaN, as it does for an empty cell.
func withoutNaN(text []byte) []byte {
	if !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
		return text
	}
	return stringOrNaN.ReplaceAllFunc(text, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return []byte("null")
	})
}

// cut takes the next value from inside an array or object. At the end it is empty.
func cut(inside []byte) (first Value, rest []byte) {
	for len(inside) > 0 && (inside[0] <= ' ' || inside[0] == ',' || inside[0] == ':') {
		inside = inside[1:]
	}
	var f framer
	n, _ := f.advance(inside)
	return inside[:n], inside[n:]
}
