package api

import (
	"math"
	"strconv"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi"
)

// appendNearby writes the answer by hand, because encoding/json would cost
// more than the search. A test holds it against encoding/json.
func appendNearby(b []byte, hits []poi.Hit, ids func(task int32) (campaign, name string), datum geo.Datum) []byte {
	b = append(b, `{"points":[`...)
	for i := range hits {
		hit := &hits[i]
		if i > 0 {
			b = append(b, ',')
		}
		campaign, task := ids(hit.Task) // these ids have nothing to escape
		point := datum.FromWGS84(hit.Point)
		b = append(append(b, `{"campaign":"`...), campaign...)
		b = append(append(b, `","task":"`...), task...)
		b = appendEscaped(append(b, `","poi":"`...), hit.ID)
		b = appendEscaped(append(b, `","name":"`...), hit.Name)
		b = appendDegrees(append(b, `","lat":`...), point.Lat)
		b = appendDegrees(append(b, `,"lng":`...), point.Lng)
		b = strconv.AppendInt(append(b, `,"distance":`...), int64(hit.DistanceMeters+0.5), 10)
		b = append(b, '}')
	}
	b = strconv.AppendInt(append(b, `],"refresh_after":`...), refreshAfterSeconds, 10)
	return append(b, "}\n"...)
}

// appendEscaped takes valid UTF-8, which is all that an import lets in. Like
// encoding/json it also escapes < and >, so that no answer looks like a page.
func appendEscaped(b, text []byte) []byte {
	const hex = "0123456789abcdef"
	plain := 0
	for i, c := range text {
		if c < ' ' || c == '"' || c == '\\' || c == '<' || c == '>' {
			b = append(append(b, text[plain:i]...), '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
			plain = i + 1
		}
	}
	return append(b, text[plain:]...)
}

// appendDegrees writes up to seven decimals, which is about a centimetre.
func appendDegrees(b []byte, degrees float64) []byte {
	const unit = 10_000_000
	n := int64(math.Round(degrees * unit))
	if n < 0 {
		b, n = append(b, '-'), -n
	}
	b = strconv.AppendInt(b, n/unit, 10)
	if n%unit == 0 {
		return b
	}
	// Adding unit keeps the leading zeros, behind a 1 that becomes the point.
	point := len(b)
	b = strconv.AppendInt(b, unit+n%unit, 10)
	b[point] = '.'
	for b[len(b)-1] == '0' {
		b = b[:len(b)-1]
	}
	return b
}
