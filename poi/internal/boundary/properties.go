package boundary

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/geojson"
)

const (
	maxIDBytes   = 128
	maxNameBytes = 1024
	maxKeys      = 100_000
	entryBytes   = 48 // what holding a value costs beside its text
)

var wholeNumber = regexp.MustCompile(`^(-?\d+)(\.0+)?$`)

// column is one property throughout a file.
type column struct {
	key              string // as the file first spells it
	idRank, nameRank int
	cells            map[int]cell // by candidate; nil if the property is of no use
}

// cell is a property's text, and what is wrong with it, if anything.
type cell struct {
	text string
	err  error
}

// properties keeps the values that may turn out to be ids or names.
type properties struct {
	ids, names vocabulary
	options    Options
	columns    []*column
	byKey      map[string]*column
	heldBytes  int
}

func newProperties(options Options) *properties {
	return &properties{
		ids: newVocabulary(idProperties, idShape, lastIDs), names: newVocabulary(nameProperties, nameShape, lastNames),
		options: options, byKey: map[string]*column{},
	}
}

func (p *properties) add(candidate int, f *geojson.Feature) error {
	for _, member := range f.Properties {
		p.keep(candidate, string(member.Key), member.Value)
	}
	p.keep(candidate, featureID, f.ID)
	if len(p.columns) > maxKeys {
		return fmt.Errorf("the file has more than %d different properties; keep only the id and the name", maxKeys)
	}
	return nil
}

func (p *properties) keep(candidate int, key string, value geojson.Value) {
	if len(bytes.TrimSpace(value.Text())) == 0 {
		return
	}
	if c := p.column(key); c.cells != nil {
		c.cells[candidate] = cellOf(value)
		p.heldBytes += entryBytes + len(value)
	}
}

func (p *properties) column(key string) *column {
	c := p.byKey[foldKey(key)]
	if c == nil {
		c = &column{key: key, idRank: p.ids.rank(key), nameRank: p.names.rank(key)}
		asked := foldKey(key) == foldKey(p.options.IDProperty) || foldKey(key) == foldKey(p.options.NameProperty)
		if asked || c.idRank != unranked || c.nameRank != unranked {
			c.cells = map[int]cell{}
		}
		p.byKey[foldKey(key)], p.columns, p.heldBytes = c, append(p.columns, c), p.heldBytes+len(key)
	}
	return c
}

func foldKey(key string) string { return strings.ToLower(strings.TrimSpace(key)) }

// cellOf keeps the digits of a number, however many, and drops the ".0" that
// GIS tools give to whole ones.
func cellOf(value geojson.Value) cell {
	if digits := wholeNumber.FindSubmatch(value); digits != nil {
		return cell{text: string(digits[1])}
	}
	text := strings.TrimSpace(string(value.Text()))
	number, isNumber := table.Number(value)
	switch {
	case isNumber && number == float64(int32(number)): // 4.40305e5
		return cell{text: strconv.Itoa(int(number))}
	case table.IsRounded([]byte(strings.ToUpper(text))):
		return cell{text, errors.New("has been rounded, and has lost digits; export it as text")}
	case !value.IsString():
		return cell{text, errors.New("is neither text nor a whole number; write it in quotation marks")}
	case !utf8.Valid(value):
		return cell{text, errors.New("is not UTF-8; save the file as UTF-8")}
	}
	if text = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ").Replace(text); strings.ContainsFunc(text, unicode.IsControl) {
		return cell{text, errors.New("holds a control character; remove it")}
	}
	return cell{text: text}
}

// text returns a candidate's value, or "" if it has none.
func (c *column) text(candidate, mostBytes int) (string, error) {
	found := c.cells[candidate]
	if found.err == nil && len(found.text) > mostBytes {
		found.err = fmt.Errorf("has %d bytes; shorten it to %d", len(found.text), mostBytes)
	}
	if found.err != nil {
		return "", fmt.Errorf("its %s %s %w", c.label(), table.Quote([]byte(found.text)), found.err)
	}
	return found.text, nil
}

func (c *column) label() string { return table.Quote([]byte(c.key)) }
