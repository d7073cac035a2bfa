// Package heading says what the name of a column means, in many languages and
// whatever units, datum or prefix it carries.
package heading

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/coord"
)

// FeatureID heads the ids that GeoJSON features have beside their properties.
const FeatureID = "feature.id"

// Loose is the rank of a coordinate's name among other words, as in "pickup_lat".
// Such a column counts only if its values look the part.
const Loose = 100

const (
	maxHeadingBytes = 200
	// These are added to the rank of a name that is not its whole heading.
	amongFillers, onlyPart = 1, 30
)

// Role is what a column is for.
type Role int

// The roles.
const (
	ID Role = iota
	Name
	Lat
	Lng
	Pair // both coordinates
	District
	System // each row's datum
	Roles
)

// String returns the word for a role in --columns.
func (r Role) String() string {
	return [Roles]string{"id", "name", "lat", "lng", "point", "district", "datum"}[r]
}

// Meaning is what a heading says.
type Meaning struct {
	Rank       [Roles]int // 0 for a role that does not fit; otherwise the lower the better
	Datum      *geo.Datum
	Order      string // "lat,lng" or "lng,lat" if it names both
	Hemisphere string // if it names only the south or the west
	OnlyUnits  bool
}

var (
	brackets     = regexp.MustCompile(`[(\[【].*?[)\]】]`)
	wordForm     = regexp.MustCompile(`[经經][纬緯]度?|[纬緯][经經]度|[纬緯经經経]度|[北南][纬緯]|[东東西][经經]|\p{Han}|\p{Lu}+\p{Ll}*|[^\P{L}\p{Lu}\p{Han}]+|\d+`)
	letterAsUnit = regexp.MustCompile(`[(\[°]\s*[SW]\b| [SW]$`)
	notHan       = regexp.MustCompile(`\P{Han}+`)
	han          = regexp.MustCompile(`\p{Han}+`)
	gluedLat     = regexp.MustCompile(`^(?:geo|gps|store|shop|stop|poi|decimal|x|y)?(lat|latitude|lng|lon|long|longitude)(lat|latitude|lng|lon|long|longitude)?$`)
)

// Read interprets a heading.
func Read(text string) (m Meaning) {
	if _, isNumber := table.Number([]byte(text)); isNumber || len(text) > maxHeadingBytes || text == "" {
		return m
	}
	text, m.Datum = cutDatum(norm.NFKC.String(text))
	if thing, isNumbered := strings.CutSuffix(text, "#"); isNumbered && thing != "" {
		text = thing + " number"
	}
	words := wordsOf(text)
	telling := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return isUnit[word] > 0 })
	m.OnlyUnits = len(telling) == 0 && (len(words) > 0 || m.Datum != nil || strings.Contains(text, "°"))
	m.match(table.Normalize(text), 0)
	m.match(strings.Join(words, ""), amongFillers)
	m.match(strings.Join(telling, ""), amongFillers)
	outside := brackets.ReplaceAllString(text, " ")
	parts := strings.FieldsFunc(outside, func(c rune) bool { return c == '/' || c == '|' || c == '\n' })
	if han.MatchString(text) {
		parts = append(parts, notHan.ReplaceAllString(text, ""))
	}
	for _, part := range parts {
		m.match(strings.Join(wordsOf(part), ""), onlyPart)
	}
	m.readAxes(words)
	if len(m.Hemisphere) == 1 && !letterAsUnit.MatchString(text) { // "s_lat" is where something starts
		m.Hemisphere = ""
	}
	return m
}

func wordsOf(text string) (words []string) {
	for _, word := range wordForm.FindAllString(text, -1) {
		word = table.Normalize(word)
		if glued := gluedLat.FindStringSubmatch(word); glued != nil {
			words = append(words, glued[1], glued[2])
		} else {
			words = append(words, word)
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" || isFiller[word] > 0 })
}

func (m *Meaning) match(name string, penalty int) {
	for role := range Roles {
		if rank := vocabulary[role][name]; rank > 0 && m.Rank[role] == 0 {
			if m.Rank[role] = 2*rank + penalty; role == Lat || role == Lng {
				m.Rank[role] = rank // "lat" fits no better than "lat (GPS)"
			}
		}
	}
}

func (m *Meaning) readAxes(words []string) {
	first := func(role Role) int {
		return slices.IndexFunc(words, func(word string) bool { return vocabulary[role][word] > 0 })
	}
	switch lat, lng := first(Lat), first(Lng); {
	case slices.Contains(words, "rad") || slices.Contains(words, "radians"):
		m.Rank[Lat], m.Rank[Lng] = 0, 0
	case lat >= 0 && lng >= 0 && vocabulary[Lat][words[lat]] == vocabulary[Lng][words[lng]]:
		m.Rank[Lat], m.Rank[Lng], m.Rank[Pair], m.Order = 0, 0, 1, "lat,lng"
		if lng < lat {
			m.Order = "lng,lat"
		}
	case lat >= 0 && m.Rank[Lng] == 0:
		m.readAxis(Lat, coord.Latitude, words)
	case lng >= 0:
		m.readAxis(Lng, coord.Longitude, words)
	}
}

func (m *Meaning) readAxis(role Role, axis coord.Axis, words []string) {
	if m.Rank[role] == 0 {
		m.Rank[role] = Loose
	}
	for _, word := range words {
		if of, sign := coord.Hemisphere(word); of == axis && sign < 0 {
			m.Hemisphere = word
		} else if of == axis {
			m.Hemisphere = ""
			return
		}
	}
}
