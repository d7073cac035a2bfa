// Package coord reads coordinates as people write them: one angle, or both in
// one cell. It reports what the text itself shows, and guesses nothing.
package coord

import (
	"math"
	"regexp"
	"strings"

	"golang.org/x/text/width"

	"github.com/redrain/redrain/internal/message"
	"github.com/redrain/redrain/internal/table"
)

const maxAngleBytes = 80

// Axis is what a hemisphere letter says of its angle.
type Axis uint8

// The axes.
const (
	Unlettered Axis = iota
	Latitude
	Longitude
)

// Errors complete a sentence that starts with the cell's value.
var (
	ErrNotANumber = message.Errorf("places:not_a_number", "is not a number; write decimal degrees, such as 31.2304")
	errLetterO    = message.Errorf("places:letter_o", "has the letter O, which is east in German and west in French and Spanish; write E or W")
	errSixty      = message.Errorf("places:bad_minutes", "has minutes or seconds that do not fit; they run from 0 to under 60, and only the last part may have decimals")
	errSignTwice  = message.Errorf("places:two_signs", "has both a minus and the letter of the north or the east; keep the one that is right")
)

// Angle is one coordinate.
type Angle struct {
	Degrees float64
	Axis    Axis
}

// Dialect holds what differs from file to file.
type Dialect struct {
	SignOfO float64 // 1 if O is east, -1 if it is west, 0 if nothing tells
}

const (
	numberForm = `(\d+(?:[.,]\d+)?)`
	letterForm = `(\pL+)?\.?`
)

var (
	marks = strings.NewReplacer("−", "-", "–", "-", "º", "°", "˚", "°", "度", "°", "degrees", "°", "deg", "°", "′′", `"`, "’’", `"`, "''", `"`,
		"′", "'", "’", "'", "‘", "'", "´", "'", "分", "'", "″", `"`, "”", `"`, "“", `"`, "秒", `"`, "\u00a0", " ", "\u202f", " ", "。", ".")
	lettersAsMarks = regexp.MustCompile(`(\d)d\s*([\d.]+)m\s*(?:([\d.]+)s)?`)
	angleForm      = regexp.MustCompile(`^` + letterForm + `[:\s]*([-+]?)\s*` + numberForm +
		`(?:(?:\s*[°:]\s*|\s+|-)` + numberForm + `(?:(?:\s*[':]\s*|\s+|-)` + numberForm + `\s*"?|\s*'?)|\s*°?)\s*` + letterForm + `$`)
)

// Angle reads decimal degrees, or degrees, minutes and seconds, with a sign or
// a hemisphere on either side.
func (d Dialect) Angle(cell []byte) (Angle, error) {
	if degrees, ok := table.Number(cell); ok {
		return Angle{Degrees: degrees}, nil
	}
	parts := angleParts(cell)
	if parts == nil || parts[1] != "" && parts[6] != "" {
		return Angle{}, ErrNotANumber
	}
	degrees, err := sexagesimal(parts[3:6])
	if err != nil {
		return Angle{}, err
	}
	if parts[2] == "-" {
		degrees = -degrees
	}
	return d.InHemisphere(degrees, parts[1]+parts[6])
}

func angleParts(cell []byte) []string {
	if len(cell) > maxAngleBytes {
		return nil
	}
	text := strings.TrimLeft(marks.Replace(strings.ToLower(width.Fold.String(string(cell)))), "' ")
	return angleForm.FindStringSubmatch(lettersAsMarks.ReplaceAllString(strings.TrimSpace(text), "$1 $2 $3 "))
}

func sexagesimal(parts []string) (degrees float64, err error) {
	for i, unit := range []float64{1, 60, 3600} {
		if parts[i] == "" {
			break
		}
		value, ok := table.Number([]byte(parts[i]))
		if !ok || i > 0 && (value > 60 || value == 60 && i == 1 || strings.ContainsAny(parts[i-1], ".,")) {
			return 0, errSixty
		}
		degrees += value / unit
	}
	return degrees, nil
}

// InHemisphere gives degrees the sign of a hemisphere's letter or name, if there is one.
func (d Dialect) InHemisphere(degrees float64, word string) (Angle, error) {
	if word == "" {
		return Angle{Degrees: degrees}, nil
	}
	axis, sign := Hemisphere(word)
	if sign == 0 {
		sign = d.SignOfO
	}
	switch {
	case axis == Unlettered:
		return Angle{}, ErrNotANumber
	case sign == 0:
		return Angle{}, errLetterO
	case sign > 0 && degrees < 0:
		return Angle{}, errSignTwice
	}
	return Angle{sign * math.Abs(degrees), axis}, nil
}

// Hemisphere reads a letter or a name. The sign of the letter O is 0.
func Hemisphere(word string) (axis Axis, sign float64) {
	switch table.Normalize(word) {
	case "n", "north", "nord", "norte", "北", "北纬", "北緯":
		return Latitude, 1
	case "s", "south", "sud", "sued", "sur", "sul", "南", "南纬", "南緯":
		return Latitude, -1
	case "e", "east", "ost", "est", "este", "leste", "东", "東", "东经", "東經", "東経":
		return Longitude, 1
	case "w", "west", "ouest", "oeste", "ovest", "西", "西经", "西經", "西経":
		return Longitude, -1
	case "o":
		return Longitude, 0
	}
	return Unlettered, 0
}
