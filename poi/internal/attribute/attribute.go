// Package attribute packs the texts that a POI has beside its name, such as its
// address. The same bytes lie in a chunk, in a segment and in a [List]:
//
//	name | 0 | value | 0 | name | 0 | value | 0 | …
//
// Names are in order and no value is empty, so equal attributes have equal bytes.
package attribute

import (
	"bytes"
	"encoding/json"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/poi/internal/phrase"
)

// With these limits, the largest POI still fits a record of package extsort.
const (
	MaxNames      = 12 // in one set
	MaxNameBytes  = 64
	MaxValueBytes = 1024
)

// ErrTooMany says that a set would have more than MaxNames.
var ErrTooMany = message.Errorf("places:many_attributes", "a set can have at most %d different attributes; keep fewer", MaxNames)

// nameForm has a letter, unlike a column's number, and does not start as a formula does.
var nameForm = regexp.MustCompile(`^(?:[\pN_]\P{Cc}*)?\pL\P{Cc}*$`)

// List is the attributes of one POI. It is comparable, and in JSON an object of texts.
type List string

// New checks attributes and packs them. It reads values as an import would, so that
// an export gives them again: spaces around one do not count, and NULL is none.
func New(values map[string]string) (List, error) {
	var packed []byte
	var count int
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := strings.TrimSpace(WithLineFeeds(values[name]))
		if value == "" || phrase.MeansNone(value) {
			continue
		}
		if count++; count > MaxNames {
			return "", ErrTooMany
		}
		if err := CheckName(name); err != nil {
			return "", err
		}
		if len(value) > MaxValueBytes || !utf8.ValidString(value) || strings.ContainsFunc(value, isUnprintable) {
			return "", message.New("places:bad_attribute_value", "the attribute %q must be at most %d bytes of text, without control characters", name, MaxValueBytes)
		}
		packed = Append(packed, name, []byte(value))
	}
	return List(packed), nil
}

func isUnprintable(c rune) bool { return c < ' ' && c != '\t' && c != '\r' && c != '\n' }

// WithLineFeeds writes every line break in the same way, whichever system or browser made it.
func WithLineFeeds(value string) string {
	return strings.ReplaceAll(strings.ReplaceAll(value, "\r\n", "\n"), "\r", "\n")
}

// NameFrom turns a column's heading into one line without the signs that a name cannot hold.
func NameFrom(heading string) string {
	return strings.Join(strings.FieldsFunc(heading, func(c rune) bool { return c == ',' || c == '=' || unicode.IsSpace(c) }), " ")
}

// CheckName refuses a name that could not head a column of an export without changing how that is read.
func CheckName(name string) error {
	switch strings.ToLower(name) {
	case "id", "name", "lat", "lng", "district", "geometry", "datum", "crs":
		return message.New("places:taken_attribute_name", "%q cannot name an attribute, because every point has that already", name)
	}
	if !nameForm.MatchString(name) || len(name) > MaxNameBytes || name != NameFrom(name) || !utf8.ValidString(name) {
		return message.New("places:bad_attribute_name", "%.80q cannot name an attribute, which takes a word or a few, of at most %d bytes and without a comma or =", name, MaxNameBytes)
	}
	return nil
}

// Append packs an attribute after those whose names sort before it, unless its value is empty.
func Append(packed []byte, name string, value []byte) []byte {
	if len(value) == 0 {
		return packed
	}
	packed = append(append(packed, name...), 0)
	return append(append(packed, value...), 0)
}

// Each yields the names and values in packed attributes, without copying them.
func Each(packed []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		for rest := packed; len(rest) > 0; {
			var name, value []byte
			name, rest, _ = bytes.Cut(rest, []byte{0})
			if value, rest, _ = bytes.Cut(rest, []byte{0}); !yield(name, value) {
				return
			}
		}
	}
}

// Value returns the value of one of the packed attributes, or nil.
func Value(packed []byte, name string) []byte {
	for other, value := range Each(packed) {
		if string(other) == name {
			return value
		}
	}
	return nil
}

// Map returns the values by name. It is never nil.
func (l List) Map() map[string]string {
	values := map[string]string{}
	for name, value := range Each([]byte(l)) {
		values[string(name)] = string(value)
	}
	return values
}

// MarshalJSON writes an object.
func (l List) MarshalJSON() ([]byte, error) { return json.Marshal(l.Map()) }

// UnmarshalJSON reads an object, and checks it as [New] does.
func (l *List) UnmarshalJSON(data []byte) (err error) {
	var values map[string]string
	if err := json.Unmarshal(data, &values); err != nil {
		return err
	}
	*l, err = New(values)
	return err
}
