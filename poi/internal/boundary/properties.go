package boundary

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/geojson"
	"github.com/redrain/redrain/poi/internal/phrase"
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
		ids: newVocabulary(idProperties, idPattern, lastIDs), names: newVocabulary(nameProperties, namePattern, lastNames),
		options: options, byKey: map[string]*column{},
	}
}

func (p *properties) add(candidate int, f *geojson.Feature) error {
	for _, member := range f.Properties {
		p.keep(candidate, string(member.Key), member.Value)
	}
	p.keep(candidate, featureID, f.ID)
	if len(p.columns) > maxKeys {
		return message.New("places:many_properties", "the file has more than %d different properties; keep only the id and the name", maxKeys)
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
		chosen := foldKey(key) == foldKey(p.options.IDProperty) || foldKey(key) == foldKey(p.options.NameProperty)
		if chosen || c.idRank != unranked || c.nameRank != unranked {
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
		return cell{text, message.New("places:rounded_property", "has been rounded, and has lost digits; export it as text")}
	case !value.IsString():
		return cell{text, message.New("places:property_type", "is neither text nor a whole number; write it in quotation marks")}
	case !utf8.Valid(value):
		return cell{text, message.New("places:property_encoding", "is not UTF-8; save the file as UTF-8")}
	}
	if text = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ").Replace(text); strings.ContainsFunc(text, unicode.IsControl) {
		return cell{text, phrase.ErrControlCharacter}
	}
	return cell{text: text}
}

// text returns a candidate's value, or "" if it has none.
func (c *column) text(candidate, maxBytes int) (string, error) {
	found := c.cells[candidate]
	if found.err == nil && len(found.text) > maxBytes {
		found.err = phrase.TooLong(len(found.text), maxBytes)
	}
	if found.err != nil {
		return "", message.Errorf("places:bad_property", "its %s %s %w", c.label(), table.Quote([]byte(found.text)), found.err)
	}
	return found.text, nil
}

func (c *column) label() string { return table.Quote([]byte(c.key)) }

// choose picks one id property and one name property for the whole file, since ids
// from different properties could clash or mean different things.
func (r *reader) choose() (err error) {
	if r.name, err = r.properties.chosen(r.options.NameProperty, message.New("places:name_option", nameFlag)); err != nil {
		return err
	}
	if r.id, err = r.properties.chosen(r.options.IDProperty, message.New("places:id_option", idFlag)); err != nil {
		return err
	}
	if r.name == nil {
		r.name = r.chooseName()
	}
	if r.id == nil {
		r.id = r.chooseID()
	}
	return nil
}

// completeChoice lets names stand in for missing ids, and ids for missing names.
func (r *reader) completeChoice() error {
	switch {
	case r.id == nil && r.name == nil:
		return message.New("places:no_id_or_name", `the features have no id and no name that can be told; give each the properties "id" and "name", `+
			"or choose with "+idFlag+" and "+nameFlag+" among the file's: %s", r.properties.list())
	case r.id == nil:
		r.file.warn("places:names_as_ids", "the features have no id of their own, so their names serve as ids; "+idFlag+" chooses others")
		r.id, r.file.NameProperty = r.name, r.name.key
	case r.name == nil:
		r.file.warn("places:ids_as_names", "the features have no name, so their ids serve as names; "+nameFlag+" chooses others")
		r.name, r.file.IDProperty = r.id, r.id.key
	default:
		r.file.IDProperty, r.file.NameProperty = r.id.key, r.name.key
	}
	return nil
}

// chosen returns the column that an option names, or nil if the option is not set.
func (p *properties) chosen(key string, option message.Message) (*column, error) {
	if key == "" {
		return nil, nil
	}
	if c := p.byKey[foldKey(key)]; c != nil {
		return c, nil
	}
	return nil, message.New("places:unknown_property", "no feature has a value for %q; give %s one of the file's properties: %s", key, option, p.list())
}

func (p *properties) list() message.Message {
	if len(p.columns) == 0 {
		return message.New("places:no_properties", "it has none")
	}
	var labels []string
	for _, c := range p.columns[:min(len(p.columns), keysShown)] {
		labels = append(labels, c.label())
	}
	return message.Message{Text: strings.Join(labels, ", ")}
}

// chooseName takes the best name that at least half of the features have.
func (r *reader) chooseName() *column {
	for _, c := range r.ranked(func(c *column) int { return c.nameRank }) {
		if filled, _ := r.count(c); 2*filled >= len(r.areas) {
			return c
		}
	}
	return nil
}

// chooseID takes the best id that tells the districts apart. If one nearly does, it is
// taken too, so that its repeats are reported and not hidden by falling back on row numbers.
func (r *reader) chooseID() *column {
	ranked := r.ranked(func(c *column) int { return c.idRank })
	if len(ranked) == 0 {
		return nil
	}
	best, fit := ranked[0], slices.IndexFunc(ranked, r.tellsApart)
	_, distinct := r.count(best)
	nearlyFits := 2*distinct > len(r.areas)
	switch {
	case fit < 0 && !nearlyFits && distinct > 0 && r.namesDiffer() && len(r.areas) > 2:
		return nil // the code of a larger region
	case fit < 0, nearlyFits && r.properties.ids.isLast(ranked[fit].idRank):
		fit = 0
	case fit > 0:
		r.file.warn("places:second_best_id", "%s is missing or repeats in some features, so %s gives the ids; "+idFlag+" chooses another", best.label(), ranked[fit].label())
	}
	if id := ranked[fit]; r.properties.ids.isLast(id.idRank) && (id.key != featureID || id.cells[0].text == "0") {
		r.file.warn("places:counting_ids", "the ids come from %s, which may only count the features, so another file could replace these districts; "+idFlag+" chooses another", id.label())
	}
	return ranked[fit]
}

// ranked lists the columns that have a rank and a value. Of equals, the one
// with the most different values describes the finest level.
func (r *reader) ranked(rank func(*column) int) (columns []*column) {
	distinct := map[*column]int{}
	for _, c := range r.properties.columns {
		if _, distinct[c] = r.count(c); rank(c) != unranked && distinct[c] > 0 {
			columns = append(columns, c)
		}
	}
	slices.SortStableFunc(columns, func(a, b *column) int { return cmp.Or(rank(a)-rank(b), distinct[b]-distinct[a]) })
	return columns
}

func (r *reader) count(c *column) (filled, distinct int) {
	seen := map[string]bool{}
	for candidate, found := range c.cells {
		if r.candidates[candidate].shape != nil {
			filled, seen[found.text] = filled+1, true
		}
	}
	return filled, len(seen)
}

func (r *reader) namesDiffer() bool {
	if r.name == nil {
		return false
	}
	filled, distinct := r.count(r.name)
	return filled == distinct
}

// tellsApart lets an id repeat only with its name, as in the pieces of one district.
func (r *reader) tellsApart(id *column) bool {
	names := map[string]string{}
	for _, candidate := range r.areas {
		name := ""
		if r.name != nil {
			if name = r.name.cells[candidate].text; name == "" {
				continue
			}
		}
		found := id.cells[candidate]
		if earlier, repeats := names[found.text]; found.text == "" || repeats && (earlier != name || r.name == nil) {
			return false
		}
		names[found.text] = name
	}
	return true
}
