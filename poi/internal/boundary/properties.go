package boundary

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/redrain/redrain/internal/table"
)

// The properties that give a district's id and name, best first. They are
// compared after table.Normalize. featureID stands for the feature's own id.
const (
	idProperties = "district_id adcode code id district_code 行政区划代码 区划代码 代码 编码 geoid insee insee_com code_insee " +
		"ags ars rs shapeid gid osm_id " + featureID
	nameProperties = "name district_name nom 名称 名稱 nom_com gen nombre nome naam shapename title district"
	featureID      = "feature.id"

	maxIDBytes   = 128
	maxNameBytes = 1024
)

var wholeNumber = regexp.MustCompile(`^(-?\d+)(\.0+)?$`)

// property is a candidate for an id or a name.
type property struct {
	key   string // as the file spells it
	value json.RawMessage
}

// vocabulary lists normalised keys, best first.
type vocabulary []string

func newVocabulary(words string) (v vocabulary) {
	for word := range strings.FieldsSeq(words) {
		v = append(v, table.Normalize(word))
	}
	return v
}

// pick returns a feature's properties by their rank in v.
func (v vocabulary) pick(f feature) map[int]property {
	picked := map[int]property{}
	take := func(key string, value json.RawMessage) {
		if rank := slices.Index(v, table.Normalize(key)); rank >= 0 && value != nil && string(value) != "null" {
			picked[rank] = property{key, value}
		}
	}
	take(featureID, f.ID)
	for _, key := range slices.Sorted(maps.Keys(f.Properties)) {
		take(key, f.Properties[key])
	}
	return picked
}

// choice is the property that is taken throughout a file, since ids from
// different ones could clash or mean different things.
type choice struct {
	rank int
	key  string // empty if no feature has any
}

func (c *choice) consider(picked map[int]property) {
	for rank, p := range picked {
		if string(p.value) != `""` && (c.key == "" || rank < c.rank) {
			*c = choice{rank, p.key}
		}
	}
}

// text returns the chosen property as written, or "" if it is missing.
func (c choice) text(picked map[int]property, mostBytes int) (string, error) {
	p, ok := picked[c.rank]
	if !ok || c.key == "" {
		return "", nil
	}
	text, err := plainText(p.value)
	if err == nil && len(text) > mostBytes {
		err = fmt.Errorf("has %d bytes; shorten it to %d", len(text), mostBytes)
	}
	if err != nil {
		return "", fmt.Errorf("its %s %s %w", c.key, table.Quote(p.value), err)
	}
	return text, nil
}

// plainText keeps the digits of a number, however many, and drops the ".0"
// that GIS tools give to whole ones.
func plainText(value json.RawMessage) (text string, err error) {
	if digits := wholeNumber.FindSubmatch(value); digits != nil {
		return string(digits[1]), nil
	}
	switch {
	case !utf8.Valid(value):
		return "", errors.New("is not UTF-8; save the file as UTF-8")
	case json.Unmarshal(value, &text) != nil:
		return "", errors.New("is neither text nor a whole number; write it in quotation marks")
	}
	if text = strings.TrimSpace(text); strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New("holds a control character; remove it")
	}
	return text, nil
}
