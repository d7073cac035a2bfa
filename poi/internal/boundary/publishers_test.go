package boundary

import (
	"fmt"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/poi/internal/chunk"
)

func read(t *testing.T, text string, options Options) File {
	t.Helper()
	file, err := Read(t.Context(), strings.NewReader(text), options)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return file
}

// In each set of properties, # stands for the feature's number.
func TestPropertiesOfPublishers(t *testing.T) {
	for properties, want := range map[string]string{
		`"GID_0":"X","COUNTRY":"X","GID_1":"X.1","NAME_1":"N","GID_2":"X.1.#","NAME_2":"n#"`: "GID_2 NAME_2",
		`"ISO_A3":"-99","ADM0_A3":"A#","ADMIN":"a#","NAME":"n#"`:                             "ADM0_A3 NAME",
		`"shapeName":"n#","shapeISO":"","shapeID":"s#"`:                                      "shapeID shapeName",
		`"STATEFP":"06","GEOID":"0600#","NAME":"n#"`:                                         "GEOID NAME",
		`"FID":#,"RGN24CD":"E1","RGN24NM":"N","LAD24CD":"E0#","LAD24NM":"n#"`:                "LAD24CD LAD24NM",
		`"ID":"COMMUNE_#","NOM":"n#","INSEE_COM":"5100#","INSEE_DEP":"51"`:                   "INSEE_COM NOM",
		`"AGS":"0100#","GEN":"n#","BEZ":"Kreis"`:                                             "AGS GEN",
		`"NATCODE":"34#","NAMEUNIT":"n#"`:                                                    "NATCODE NAMEUNIT",
		`"@id":"relation/#","name:en":"e#","name":"n#"`:                                      "@id name",
		`"code":"51","id":#,"名称":"n#"`:                                                       "id 名称",
		`"state_code":"51","ward_name":"n#"`:                                                 " ward_name",
	} {
		var features []string
		for _, number := range []string{"1", "2", "3"} {
			features = append(features, featureOf(strings.ReplaceAll(properties, "#", number), triangle))
		}
		file := read(t, collection(features...), Options{})
		if got := file.IDProperty + " " + file.NameProperty; got != want || len(file.Districts) != 3 {
			t.Errorf("%s: got %d districts by %q, want 3 by %q", properties, len(file.Districts), got, want)
		}
	}
}

func TestOptionsSettleWhatTheFileLeavesOpen(t *testing.T) {
	text := featureOf(`"id":1,"k":"x","w":"y"`, `{"type":"Polygon","coordinates":[[[31,121],[31,122],[32,122]]]}`)
	district := read(t, text, Options{IDProperty: "K", NameProperty: "w", LatitudeFirst: true}).Districts[0]
	shape, err := chunk.DecodeShape(district.Shape)
	if err != nil || district.ID != "x" || district.Name != "y" || shape[0][0][0] != (orb.Point{121, 31}) {
		t.Errorf("got %s %s %v, %v", district.ID, district.Name, shape, err)
	}
	_, err = Read(t.Context(), strings.NewReader(text), Options{IDProperty: "z", LatitudeFirst: true})
	if !strings.Contains(fmt.Sprint(err), `"id", "k", "w"`) {
		t.Errorf("got %v, want the file's properties", err)
	}
}

func TestSpellingsOfTheAntimeridian(t *testing.T) {
	for _, coordinates := range []string{
		`[[[179,0],[-179,0],[-179,2],[179,2]]]`,
		`[[[179,0],[181,0],[181,2],[179,2]]]`,
		`[[[-181,2],[-179,2],[-179,0],[-181,0]]]`,
		`[[[[179,0],[180,0],[180,2],[179,2]]],[[[-180,0],[-179,0],[-179,2],[-180,2]]]]`,
		`[[[[179,0],[180,0],[180,2],[179,2]]],[[[180,0],[181,0],[181,2],[180,2]]]]`,
	} {
		shape, err := chunk.DecodeShape(read(t, polygon(coordinates), Options{}).Districts[0].Shape)
		if err != nil {
			t.Fatal(err)
		}
		districts := geo.NewDistricts([]geo.District{{Shape: shape}})
		for lng, want := range map[float64]bool{179.5: true, 180: true, -179.5: true, 0: false, 178: false, -178: false} {
			if _, got := districts.Locate(geo.Point{Lat: 1, Lng: lng}); got != want {
				t.Errorf("%s holds %v: got %v", coordinates, lng, got)
			}
		}
	}
}

func TestDatumNamedInTheFile(t *testing.T) {
	for _, test := range []struct {
		crs    string
		stated *geo.Datum
		want   string
	}{
		{"GCJ-02", nil, "gcj02 <nil> 0"},
		{"GCJ-02", new(geo.BD09), "crs says gcj02, but --datum says bd09"},
		{"EPSG:4326", nil, "<nil> <nil> 0"},
		{"EPSG:4326", new(geo.GCJ02), "gcj02 <nil> 1"},
	} {
		file := read(t, `{"features":[`+featureOf(`"id":1,"name":"A"`, triangle)+`],"crs":"`+test.crs+`"}`, Options{})
		datum, err := file.Datum(test.stated)
		if got := fmt.Sprint(datum, err, len(file.Warnings)); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s", test.crs, got, test.want)
		}
	}
}
