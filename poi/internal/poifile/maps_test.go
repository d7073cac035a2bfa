package poifile

import (
	"encoding/binary"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/table"
	"github.com/redrain/redrain/poi/internal/attribute"
	"github.com/redrain/redrain/poi/internal/poitest"
)

const (
	pin      = "<Point><coordinates>2.25,48.5,0</coordinates></Point>"
	pinA     = "<Placemark><name>A</name>" + pin + "</Placemark>"
	path     = "<LineString><coordinates>1,2 3,4</coordinates></LineString>"
	waypoint = `<wpt lat="48.5" lon="2.25"><ele>30</ele><name>A</name></wpt>`
	track    = `<trk><name>Walk</name><trkseg><trkpt lat="1" lon="2"><name>B</name></trkpt></trkseg></trk>`
	namedA   = "|A|48.5|2.25;"
)

func kml(inside string) string {
	return `<kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Map</name>` + inside + "</Document></kml>"
}

func placemark(inside string) string { return kml("<Placemark>" + inside + "</Placemark>") }

func pinAt(tuple string) string {
	return placemark("<name>A</name><Point><coordinates>" + tuple + "</coordinates></Point>")
}

func data(name, value string) string {
	return `<Data name="` + name + `"><displayName>Shown</displayName><value>` + value + "</value></Data>"
}

func link(href string) string {
	return "<NetworkLink><name>L</name><Link><href>" + href + "</href></Link></NetworkLink>"
}

func declared(encoding, name string) string {
	return `<?xml version="1.0" encoding="` + encoding + `"?>` + placemark("<name>"+name+"</name>"+pin)
}

type mapExample struct {
	file, want string
	options    Options
}

func mapExamples(t testing.TB) []mapExample {
	inUTF16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(declared("UTF-16", "茶"))
	if err != nil {
		t.Fatal(err)
	}
	layers := kml("<Folder><name>Shops</name><Folder>" + pinA + "</Folder></Folder><Folder><name>Parks</name><Placemark><name>B</name>" + pin + "</Placemark></Folder><Placemark><name>C</name>" + pin + "</Placemark>")
	return []mapExample{
		// What is a point.
		{file: kml(pinA), want: namedA + "$"},
		{file: "\ufeff\n<!-- saved -->\n" + kml(`<Style id="s"><name>X</name></Style>`+pinA), want: namedA + "$"},
		{file: "<Folder>" + pinA + "</Folder>", want: namedA + "$"},
		{file: `<k:kml xmlns:k="x"><k:Placemark><atom:author><atom:name>X</atom:name></atom:author><k:name>A</k:name><k:Point><k:coordinates>2.25,48.5</k:coordinates></k:Point></k:Placemark></k:kml>`, want: namedA + "$"},
		{file: pinAt("\r\n\t 2.25 ,\n48.5, 30.5 \n"), want: namedA + "$"},
		{file: pinAt("2,25,48,5"), want: `"A" is at "2,25,48,5", which is not a longitude and a latitude`},
		{file: pinAt("2,25 48,5"), want: "is not a longitude and a latitude"},
		{file: kml("<PhotoOverlay><name>A</name>" + pin + "</PhotoOverlay>"), want: namedA + "$"},
		{file: placemark("<name>A</name><OvCoordType>GCJ02</OvCoordType>" + pin), want: "2.25|gcj02;$"},
		{file: placemark("<name>A</name><OvCoordType>BD09</OvCoordType>" + pin), options: Options{Datum: new(geo.GCJ02)}, want: "bd09"},
		{file: pinAt("0,0,0"), want: "puts the point at (0, 0)"},
		{file: pinAt("48.5,2.25"), options: Options{Order: "lat,lng"}, want: namedA},
		{file: kml(pinA), options: Options{Datum: new(geo.GCJ02)}, want: "2.25|gcj02;$"},
		{file: placemark("<name>A</name><LookAt><longitude>1</longitude></LookAt><MultiGeometry>" + path + pin + "</MultiGeometry>"), want: namedA + "$"},
		{file: placemark("<MultiGeometry>" + pin + pin + "</MultiGeometry>"), want: `is a "MultiPoint" and not one point`},
		{file: kml("<Placemark><name>Way</name>" + path + "</Placemark>" + pinA + "<Placemark><Polygon/></Placemark>"), want: namedA + `lines, routes, tracks and areas are not points and were left out, 2 in all, such as "Way"`},
		{file: placemark(path), want: "only lines or areas"},
		{file: kml(""), want: "the file has no features"},
		{file: kml(pinA + "<Placemark><name>B</name><address>1 Main St</address></Placemark>"), want: namedA + `bad 2: "B" has no coordinates; addresses alone`},
		{file: placemark("<name>B</name><address>1 Main St</address>"), want: "the file's places have no coordinates"},
		{file: placemark("<name>A</name><ExtendedData>" + data("Latitude", "48.5") + data("Longitude", "2.25") + "</ExtendedData>"), want: namedA},
		{file: kml(link("<![CDATA[https://example.com/kml?a=1&b=2]]>")), want: `only a link to "https://example.com/kml?a=1&b=2"`},
		{file: kml(link("more.kml") + pinA), want: namedA + "links to other maps were not followed"},
		// Columns.
		{file: kml(`<Placemark id="p7"><name>A</name>` + pin + "</Placemark>"), want: "p7" + namedA},
		{file: kml(`<Placemark id="ID_00000"><name>A</name>` + pin + "</Placemark>"), want: "\n" + namedA},
		{file: kml(`<Placemark id="p7"><name>A</name><ExtendedData>` + data("Store ID", "007") + data("NAME", "B") + data("lat", "1") + "</ExtendedData>" + pin + "</Placemark>"), want: "007" + namedA},
		{file: placemark("<name>A</name><ExtendedData>" + data("Name", "B") + "</ExtendedData>" + pin), options: Options{Columns: "name=data.name"}, want: "|B|48.5"},
		{file: placemark(`<ExtendedData><SchemaData><SimpleData name="id">1</SimpleData><SimpleData name="NAME">A</SimpleData></SchemaData></ExtendedData>` + pin), want: a},
		{file: placemark("<name>A</name><description><![CDATA[<table><tr><td>A</td></tr><tr><td><table><tr><td>STORE_ID</td><td>1</td></tr></table></td></tr></table>]]></description>" + pin), want: a},
		{file: layers, options: Options{Where: []string{"folder=shops", "folder=Map"}}, want: "\n" + namedA + "|C|48.5|2.25;$"},
		{file: kml(`<Placemark id="layer.1"><name>A</name>` + pin + "</Placemark>"), want: "\n" + namedA},
		{file: kml(`<Placemark id="realPoint"><name>A</name>` + pin + "</Placemark>"), want: "\n" + namedA},
		{file: kml(`<Placemark id="kml_1"><name>kml_1</name><ExtendedData>` + data("NAME", "A") + "</ExtendedData>" + pin + "</Placemark>"), want: "\n" + namedA},
		{file: placemark("<description>Note: A&lt;br>boss: Bo</description><ExtendedData>" + data("Note", "A") + data("boss", "Bo") + "</ExtendedData>" + pin), options: Options{Columns: "name=description"}, want: "no column"},
		{file: placemark("<description>&lt;img src='a.png'/>Note: A&lt;br>B&lt;br>boss: </description><ExtendedData>" + data("Note", "A\nB") + data("boss", "") + data("gx_media_links", "a.png") + "</ExtendedData>" + pin), options: Options{Columns: "name=description"}, want: "no column"},
		{file: placemark("<description>Note: A, and tea</description><ExtendedData>" + data("Note", "A") + "</ExtendedData>" + pin), options: Options{Columns: "name=description"}, want: "|Note: A, and tea|"},
		// Text.
		{file: placemark("<description>&lt;font color=red>&lt;b>Tea</description>" + pin), options: Options{Columns: "name=description"}, want: "|Tea|"},
		{file: placemark("<description>a&lt;b and c</description>" + pin), options: Options{Columns: "name=description"}, want: "|a<b and c|"},
		{file: placemark("<description>a&lt;b, &lt;x@y.de></description>" + pin), options: Options{Columns: "name=description"}, want: "|a<b, <x@y.de>|"},
		{file: placemark("<name>B&B&nbsp;&amp; &#233;</name>" + pin), want: "|B&B\u00a0& é|"},
		{file: declared("windows-1250", "Pozna\xf1"), want: `|Poznań|48.5|2.25;the file is not Unicode, and was read as windows-1250: "Poznań"`},
		{file: declared("GBK", "茶"), want: "|茶|48.5|2.25;$"},
		{file: declared("EUC-KR", "\xb0\xad\xb3\xb2"), want: "|강남|48.5|2.25;"},
		{file: declared("ISO-8859-1", "Pozna\xf1"), options: Options{Options: table.Options{Encoding: "windows-1250"}}, want: "|Poznań|"},
		{file: declared("utf-16", "茶"), want: "|茶|48.5|2.25;$"},
		{file: inUTF16, want: "|茶|48.5|2.25;$"},
		{file: `<!DOCTYPE kml [<!ENTITY x "long">]>` + placemark("<name>&x;</name>"+pin), want: "|&x;|"},
		// Damage.
		{file: strings.TrimSuffix(kml(pinA), "</kml>"), want: "the file is cut short"},
		{file: kml("\n<Placemark><name>a < b</name></Placemark>"), want: "feature 1, line 2: line 2 is not XML"},
		{file: kml("<Placemark>" + pin + pinA), want: "an element is still open"},
		{file: kml(strings.Repeat("<Folder>", 70)), want: "nest more than 64"},
		// KMZ.
		{file: poitest.Zip(t, "images/icon.png", "\x89PNG\x00", `files\Map.KML`, kml(pinA), "__MACOSX/._Map.kml", "\x00\x05"), want: "\n" + namedA + "$"},
		{file: poitest.Zip(t, "doc.kml", kml(link("layers/a.kml")), "layers/a.kml", declared("windows-1250", "\xf1"), "layers/b.kml", kml(pinA)), want: "|ń|48.5|2.25;" + namedA + "the archive holds 3 KML files, and all of them were read"},
		{file: poitest.Zip(t, "doc.kml", kml(link("https://example.com/doc.kml"))), want: "only a link"},
		{file: poitest.Zip(t, "doc.kml", kml(pinA))[:80], want: "damaged or cut short"},
		{file: withStatedSize(poitest.Zip(t, "doc.kml", kml(pinA)), 2<<30), want: "unpacks to more than 1 GiB"},
		{file: withStatedSize(poitest.Zip(t, "doc.kml", kml(pinA)), 100), want: "damaged or cut short"},
		{file: poitest.Zip(t, "area.kml", kml(pinA), "stores.csv", "lat,lng"), want: `other files were left out, 1 in all, such as "stores.csv"`},
		{file: poitest.Zip(t, "a.kml", declared("latin1", "\xe9"), "b.kml", declared("latin1", "\xe8")), want: `or windows-1251$`},
		// GPX.
		{file: `<gpx version="1.0" xmlns="http://www.topografix.com/GPX/1/0"><name>X</name>` + waypoint + "</gpx>", want: namedA + "$"},
		{file: `<gpx version="1.1"><metadata><name>X</name></metadata>` + track + waypoint + "</gpx>", want: namedA + `lines, routes, tracks and areas are not points and were left out, 1 in all, such as "Walk"`},
		{file: `<gpx><wpt lon="2,25" lat=" 48,5"><name>A</name><extensions><ogr:id>1</ogr:id></extensions></wpt></gpx>`, want: a},
		{file: `<gpx><wpt lat="48.5"/></gpx>`, want: "is not a longitude and a latitude"},
		{file: `<gpx><rte><rtept lat="1" lon="2"/></rte>` + track + "</gpx>", want: "only routes or tracks, and no waypoints"},
	}
}

// withStatedSize changes what an archive's index says that its last file unpacks to.
func withStatedSize(archive string, size uint32) string {
	changed := []byte(archive)
	binary.LittleEndian.PutUint32(changed[strings.LastIndex(archive, "PK\x01\x02")+24:], size)
	return string(changed)
}

func TestMaps(t *testing.T) {
	scratch := t.TempDir()
	for _, example := range append(mapExamples(t), mapExample{
		file: poitest.Zip(t, "doc.kml", kml(strings.Repeat(" ", maxFeatureBytes+1))), want: "larger than 16 MiB",
	}) {
		example.options.ScratchDir = scratch
		if got := "\n" + describe(t, example.file, example.options); !strings.Contains(got, example.want) {
			t.Errorf("%.400q\n got %q\nwant %q", example.file, got, example.want)
		}
	}
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("scratch files are left: %v, %v", left, err)
	}
}

func TestAMapsAttributesArePlainText(t *testing.T) {
	for file, want := range map[string]string{
		placemark(`<description><![CDATA[<img src="a.jpg" /><br><br>Tea &amp; <b>cake</b><br>9 < 10<script>alert(1)</script>]]></description>` + pin): "Tea & cake\n9 < 10",
		placemark("<description>&lt;p&gt;Tea&lt;/p&gt;cake</description>" + pin):                                                                      "Tea\ncake",
		placemark("<description>Tea<br>cake</description>" + pin):                                                                                     "Tea\ncake",
		placemark("<description>Description: Tea, Floor: 2</description><ExtendedData>" + data("Description", "Tea") + "</ExtendedData>" + pin):       "Tea",
		`<gpx><wpt lat="1" lon="2"><desc>Tea&lt;br&gt;cake</desc></wpt></gpx>`:                                                                        "Tea\ncake",
	} {
		column := "description"
		if strings.HasPrefix(file, "<gpx") {
			column = "desc"
		}
		r, err := Open(strings.NewReader(file), Options{Attributes: "clue=" + column})
		if err != nil {
			t.Fatal(err)
		}
		if err := r.Start(); err != nil {
			t.Fatal(err)
		}
		if row, err := r.Next(); err != nil || attribute.List(row.Attributes).Map()["clue"] != want {
			t.Errorf("%s\n got %q, %v\nwant %q", file, row.Attributes, err, want)
		}
	}
}

func FuzzMapsGivePointsOrARefusal(f *testing.F) {
	for _, example := range mapExamples(f) {
		f.Add(example.file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		if got := describe(t, file, Options{}); strings.Contains(got, "(no code") {
			t.Error(got)
		}
	})
}
