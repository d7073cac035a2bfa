package heading

import (
	"regexp"

	"github.com/redrain/redrain/geo"
)

// datumForms are the datums' own names, and then those of the maps that use them.
// CGCS2000 and ETRS89 lie within a metre of WGS-84.
var datumForms = [...]struct{ own, loose *regexp.Regexp }{
	geo.WGS84: {regexp.MustCompile(`(?i)wgs[-_ ]?(?:19)?84|cgcs[-_ ]?2000|etrs[-_ ]?89|epsg[-_: ]*(?:4326|4490|4258)|crs84`), regexp.MustCompile(`(?i)wgs|(?:^|\D)(?:84|4326|4490|4258)(?:\D|$)`)},
	geo.GCJ02: {regexp.MustCompile(`(?i)gcj[-_ ]?0?2(?:ll)?`), regexp.MustCompile(`(?i)gcj|gaode|tencent|(?:^|[^a-z])(?:amap|gd)(?:[^a-z]|$)|(?:高德|腾讯|騰訊|火星|国测局)(?:地[图圖])?`)},
	geo.BD09:  {regexp.MustCompile(`(?i)bd[-_ ]?0?9(?:ll)?`), regexp.MustCompile(`(?i)baidu|bmap|^bd|[^a-z]bd$|(?-i:BD$)|百度(?:地[图圖])?`)},
}

var oldDatum = regexp.MustCompile(`(?i)nad[-_ ]?27|ed[-_ ]?50|osgb|tokyo|twd[-_ ]?67|dhdn|pulkovo|bessel|bj54|北京54|西安80|日本測地系`)

// OldDatumIn returns the name of a datum in text that cannot be converted, or "".
func OldDatumIn(text string) string { return oldDatum.FindString(text) }

// DatumIn returns the datum that text names by its own name. It is nil for none or several.
func DatumIn(text string) (found *geo.Datum) {
	for datum, forms := range datumForms {
		if forms.own.MatchString(text) {
			if found != nil {
				return nil
			}
			found = new(geo.Datum(datum))
		}
	}
	return found
}

// DatumOf reads a value that names a datum, or a map that uses it.
func DatumOf(text string) *geo.Datum {
	_, datum := cutDatum(text)
	return datum
}

func cutDatum(text string) (rest string, datum *geo.Datum) {
	if datum = DatumIn(text); datum != nil {
		text = datumForms[*datum].own.ReplaceAllString(text, " ")
		return datumForms[*datum].loose.ReplaceAllString(text, " "), datum
	}
	for datum, forms := range datumForms {
		if forms.loose.MatchString(text) {
			return forms.loose.ReplaceAllString(text, " "), new(geo.Datum(datum))
		}
	}
	return text, nil
}
