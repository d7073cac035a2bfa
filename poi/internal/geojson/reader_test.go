package geojson

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/redrain/redrain/poi/internal/poitest"
)

const (
	shop  = `{"id":7,"geometry":{"type":"Point"},"properties":{"z":1.50,"\u0061":"}\""},"type":"Feature"}`
	shown = `7 z=1.50 a=}" {"type":"Point"};`
)

func describe(text io.Reader) (out string) {
	r := NewReader(bufio.NewReader(text), 1<<20)
	for {
		f, err := r.Next()
		if errors.Is(err, io.EOF) {
			return out + r.CRS().Datum.String()
		} else if err != nil {
			return out + poitest.Text(err)
		}
		out += fmt.Sprintf("%d@%d %s", f.Number, f.Line, f.ID)
		for _, p := range f.Properties {
			out += fmt.Sprintf(" %s=%s", p.Key, p.Value.Text())
		}
		out += fmt.Sprintf(" %s;", f.Geometry)
	}
}

func withCRS(name string) string {
	return `{"features":[` + shop + `],"crs":{"type":"name","properties":{"name":"` + name + `"}}}`
}

var examples = [][2]string{
	{"{\"features\":[\r\n" + shop + ",\r\n" + shop + `],"type":"FeatureCollection"}`, "1@2 " + shown + "2@3 " + shown + "wgs84"},
	{"\x1e" + shop + "\n\x1e" + shop + "\n", "2@2 " + shown + "wgs84"},
	{"[" + shop + "," + withCRS("GCJ-02") + "]", "2@1 " + shown + "gcj02"},
	{`{"coordinates":[1,2],"type":"Point"}`, `{"type":"Point","coordinates":[1,2]};`},
	{`[{"id":1,"lat":2}]`, " id=1 lat=2 ;"},
	{withCRS("urn:ogc:def:crs:OGC:1.3:CRS84"), ";wgs84"},
	{withCRS("urn:ogc:def:crs:EPSG::4490"), ";wgs84"},
	{withCRS("EPSG:27700"), "projected"},
	{withCRS("WGS 84 / UTM zone 32N"), "projected"},
	{`{"features":[` + shop, "feature 2, line 1: the file is cut short"},
	{"{\"properties\":{\n\"a\":None}}", "line 2 is not JSON"},
	{`{"properties":{"a":NaN,"b":"NaN"}}`, " a= b=NaN ;"},
	{"```json\n// shops\n" + shop + "\n```", "1@3 " + shown + "wgs84"},
	{`{"a":` + strings.Repeat("[", 99), "nest more than 64"},
	{`{"type":"Topology"}`, "TopoJSON"},
	{`{"features":[{"attributes":{},"geometry":{"x":1}}]}`, "Esri JSON"},
	{"id,name", "not GeoJSON"},
}

func TestFormsAndRefusals(t *testing.T) {
	for _, example := range append(examples, [2]string{`{"a":"` + strings.Repeat("x", 2<<20), "larger than 1 MiB"}) {
		if got := describe(strings.NewReader(example[0])); !strings.Contains(got, example[1]) {
			t.Errorf("%.200s\n got %s\nwant %s", example[0], got, example[1])
		}
	}
}

func FuzzFeaturesDoNotDependOnHowTheTextArrives(f *testing.F) {
	for _, example := range examples {
		f.Add(example[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		// A refusal quotes as much as has arrived.
		whole, _, _ := strings.Cut(describe(strings.NewReader(text)), " has ")
		inBytes, _, _ := strings.Cut(describe(iotest.OneByteReader(strings.NewReader(text))), " has ")
		if whole != inBytes {
			t.Errorf("whole: %s\nbyte by byte: %s", whole, inBytes)
		}
	})
}
