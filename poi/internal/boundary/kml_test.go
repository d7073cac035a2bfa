package boundary

import (
	"strings"
	"testing"

	"github.com/redrain/redrain/poi/internal/poitest"
)

func TestKMLPolygonsAreDistricts(t *testing.T) {
	ring := func(tuples string) string {
		return "<LinearRing><coordinates>" + tuples + "</coordinates></LinearRing>"
	}
	area := func(tuples string) string {
		return "<Polygon><tessellate>1</tessellate><outerBoundaryIs>" + ring(tuples) + "</outerBoundaryIs></Polygon>"
	}
	kml := func(insides ...string) string {
		return "<kml><Document><Placemark>" + strings.Join(insides, "</Placemark>\n<Placemark>") + "</Placemark></Document></kml>"
	}
	const name, pin = "<name>A</name>", "<Point><coordinates>1,2</coordinates></Point>"
	small := area("\n\t1,2,0\n\t3 , 2, 0 3,4\n")
	holes := "<Polygon><innerBoundaryIs>" + ring("2,1 3,1 3,2") + ring("5,1 6,1 6,2") + "</innerBoundaryIs><outerBoundaryIs>" + ring("0,0 9,0 9,9") + "</outerBoundaryIs></Polygon>"
	for _, example := range [][2]string{
		{kml(name + small), "A/A " + shown + "; the features have no id"},
		{poitest.Zip(t, "zones.kml", kml(name+small)), "A/A " + shown},
		{kml(name + ring("1,2 3,2 3,4")), "A/A " + shown},
		{kml(name + holes), "[[[[0 0] [9 0] [9 9]] [[2 1] [3 1] [3 2]] [[5 1] [6 1] [6 2]]]]"},
		{kml(name + "<MultiGeometry>" + pin + small + "<MultiGeometry>" + area("5,6 3,2 3,4") + "</MultiGeometry></MultiGeometry>"), "[[[[1 2] [3 2] [3 4]]] [[[5 6] [3 2] [3 4]]]]"},
		{kml(`<ExtendedData><SchemaData><SimpleData name="AGS">01</SimpleData><SimpleData name="GEN">Kiel</SimpleData></SchemaData></ExtendedData>` + small), "01/Kiel " + shown},
		{kml(name+small, "<name>B</name>"+pin), `skipped feature 2 ("B"): it has no polygon`},
		{kml(name + "<Polygon><outerBoundaryIs>" + ring("0,0 9,0 9,9") + "</outerBoundaryIs><innerBoundaryIs>" + ring("0,0 9,0 9,9") + "</innerBoundaryIs></Polygon>"), "its polygon has no area"},
		{kml(name+"<OvCoordType>GCJ02</OvCoordType>"+small, "<OvCoordType>BD09</OvCoordType>"+small), `"BD09" is unknown, or not that of the other areas`},
		{kml(name+"<OvCoordType>GCJ02</OvCoordType>"+small, "<OvCoordType>BD09</OvCoordType>"+pin), "A/A " + shown},
		{kml(name + pin), "refused: the file has no polygons"},
		{kml(name + area("1,2 3,2 1,2")), "its polygon has no area"},
		{kml(name+small, name+area("1,5,2,5 3,2 3,4")), `refused: feature 2, line 5: "1,5,2,5" is not a position`},
		{kml(name + area("31,121 31,122 32,122")), "put the longitude first"},
		{"<kml><NetworkLink><Link><href>https://example.com/</href></Link></NetworkLink></kml>", "only a link"},
		{"<gpx><trk/></gpx>", "refused: the file has no polygons"},
		{poitest.Zip(t, "zones.shp", ""), "a ZIP archive without KML"},
	} {
		if got := describe(t, example[0]); !strings.Contains(got, example[1]) {
			t.Errorf("%q\n got %s\nwant %s", example[0], got, example[1])
		}
	}
}
