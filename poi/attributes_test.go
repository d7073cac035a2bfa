package poi

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/testrig"
)

const storesCSV = `id,name,lat,lng,city,open,"Street, no.",manager
a,Anna,48.85,2.35,Paris,yes,"1 rue A` + "\r\n" + `back door",Ann
b,Bert,45.76,4.83,Lyon,YES,=2 rue B,Bob
c,Cleo,48.86,2.36,Paris,no,NULL,Cy
d,Dora,43.30,5.37,Marseille,yes,4 rue D,Di
`

type attributesByID = map[string]map[string]string

func (r storeRig) attributes(set string) attributesByID {
	r.t.Helper()
	all := attributesByID{}
	for point, err := range r.All(r.t.Context(), set) {
		r.ok(err)
		all[point.ID] = point.Attributes
	}
	return all
}

func (r storeRig) refusal(file string, options ImportOptions) string {
	r.t.Helper()
	_, err := r.ImportPOIs(r.t.Context(), strings.NewReader(file), options)
	if _, ok := errors.AsType[*FileError](err); !ok {
		r.t.Fatalf("want a fault of the file, got %v", err)
	}
	return err.Error()
}

func (r storeRig) setAttributes(id string, attributes Attributes) error {
	return r.Edit(r.t.Context(), "s", id, func(p *SamplePoint) (*SamplePoint, error) {
		p.Attributes = attributes
		return p, nil
	})
}

func TestAttributesOutlastAppendsAndEdits(t *testing.T) {
	eachStoreRig(t, func(t *testing.T, r storeRig) {
		report := r.load(storesCSV, ImportOptions{Set: "s", Attributes: "7, town=CITY"})
		wantSame(t, "the names", report.Attributes, []string{"Street no.", "town"})

		report = r.load("id,lat,lng,town,phone\ne,48,2,Sens,1\na,48.85,2.35,Rome,2\n", ImportOptions{Set: "s", Append: true})
		wantMentions(t, strings.Join(report.Warnings, "\n"), "differing attributes of 1 repeat")
		clue, err := NewAttributes(map[string]string{"clue": " under the clock ", "town": ""})
		r.ok(errors.Join(err, r.setAttributes("d", clue)))
		wantSame(t, "the set", r.attributes("s"), attributesByID{
			"a": {"Street no.": "1 rue A\nback door", "town": "Paris"}, "b": {"Street no.": "=2 rue B", "town": "Lyon"},
			"c": {"town": "Paris"}, "d": {"clue": "under the clock"}, "e": {"town": "Sens"},
		})

		report = r.load(strings.Replace(storesCSV, "4 rue D", "", 1), ImportOptions{Set: "s", Attributes: "7,town=city"})
		wantSame(t, "the points that changed", report.Changed, 1)
		wantMentions(t, strings.Join(report.Warnings, "\n"), `loses its attribute "clue"`)
		report = r.load(strings.Replace(storesCSV, "city", "TOWN", 1), ImportOptions{Set: "s", Attributes: "5", DryRun: true})
		wantSame(t, "the name under another spelling", report.Attributes, []string{"town"})
		wantSame(t, "the points that lose all", r.load(storesCSV, ImportOptions{Set: "s", Attributes: "-"}).Changed, 4)
		r.load(storesCSV, ImportOptions{Set: "s"})
		wantSame(t, "the versions with names", r.versionsIn("poi_attributes"), 0)
	})
}

func TestAnExportWithAttributesImportsToTheSameSet(t *testing.T) {
	r := newStoreRig(t, testrig.SQLite(t)())
	const file = "id,name,lat,lng,a,b,c,d,e\nx,,31.2,121.5,gcj02,121.6,31.3,+86 21,\"00123\n'=\"\"\"\ny,,31.3,121.4,bd09,121.7,31.4,,\n"
	const names = "coord_type,lng_gcj02,lat_gcj02,title,区县"
	r.load(file, ImportOptions{Set: "s", Attributes: "coord_type=a,lng_gcj02=b,lat_gcj02=c,title=d,区县=e"})
	export := func(set, format string) string {
		var out bytes.Buffer
		r.ok(r.ExportPOIs(t.Context(), &out, ExportOptions{Set: set, Format: format}))
		return out.String()
	}
	want := export("s", "csv")
	wantMentions(t, want, "district,coord_type,lat_gcj02,lng_gcj02,title,区县\n", ",'+86 21,")
	for _, format := range []string{"csv", "xlsx", "json"} {
		r.load(export("s", format), ImportOptions{Set: format, Attributes: names})
		wantSame(t, "a new set from "+format, export(format, "csv"), want)
		wantSame(t, "changes by "+format, r.load(export("s", format), ImportOptions{Set: "s"}).Changed, 0)
		wantSame(t, "the same set from "+format, export("s", "csv"), want)
	}
}

func TestAFilterTakesRowsThatFitEachColumn(t *testing.T) {
	r := newStoreRig(t, testrig.SQLite(t)())
	file := storesCSV + "e,Closed,,,Nice,no,,\nTotal,,,,,,,\n"
	report := r.load(file, ImportOptions{Set: "s", Where: []string{"city=Paris", "open=yes", "5 = lyon", "city=Lile"}})
	wantSame(t, "the rows", r.rows("s"), "a,Anna,48.85,2.35,\nb,Bert,45.76,4.83,\n")
	wantSame(t, "filtered and bad", []int64{report.Filtered, report.Skipped}, []int64{3, 0})
	wantMentions(t, strings.Join(report.Warnings, "\n"), `no row has "Lile"`)
	report = r.load(strings.Replace(storesCSV, "Paris", "Ｐaris.", 1), ImportOptions{Set: "s", Where: []string{"city=Paris"}})
	wantMentions(t, strings.Join(report.Warnings, "\n"), `rows with "Ｐaris." in column 5 ("city"), which looks like "Paris"`)
	wantSame(t, "rows without a street", r.load(storesCSV, ImportOptions{Set: "s", Where: []string{"7="}}).Total, 1)

	wantMentions(t, r.refusal(file, ImportOptions{Set: "s", Where: []string{"city=Lyon", "open=no"}}),
		"leaves out every row", `("city") holds "Paris", "Lyon", "Marseille", "Nice"`, `("open") holds "yes", "YES", "no"`)
	wantMentions(t, r.refusal(file, ImportOptions{Set: "s", Where: []string{"city=Nice"}}), "only 1 bad row")
	wantMentions(t, r.refusal(storesCSV+"f,Fay, Ltd,48.8,2.3,Paris,yes,6 rue F,Flo\n", ImportOptions{Set: "s", Where: []string{"city=Paris"}}), "has 9 cells")
}

func TestKeysOfGeoJSONMayAppearLate(t *testing.T) {
	r := newStoreRig(t, testrig.SQLite(t)())
	const feature = `{"type":"Feature","id":"p%d","geometry":{"type":"Point","coordinates":[2.5,48.5]},"properties":{%s}}`
	var features []string
	for i := range 20_001 { // more than the sample
		features = append(features, fmt.Sprintf(feature, i, `"open":true`))
	}
	var many strings.Builder
	for i := range 300 {
		fmt.Fprintf(&many, `"k%d":1,`, i)
	}
	file := featureCollection(append(features, fmt.Sprintf(feature, -1, many.String()+`"open":true,"floor":2.0,"tags":{"clue":"up"}`))...)
	report := r.load(file, ImportOptions{Set: "s", Attributes: "clue,open", Where: []string{"k299=", "k299=1", "floor=2"}})
	wantSame(t, "filtered", report.Filtered, 20_001)
	wantSame(t, "the set", r.attributes("s"), attributesByID{"p-1": {"clue": "up", "open": "true"}})
	wantMentions(t, r.refusal(file, ImportOptions{Set: "s", Attributes: "hint"}), `no column "hint"`, `"open"`)
}

func TestAttributesAndFiltersThatAreRefused(t *testing.T) {
	r := newStoreRig(t, testrig.SQLite(t)())
	var twelve []string
	for i := range 12 {
		twelve = append(twelve, fmt.Sprintf("%s%02d=text", strings.Repeat("n", 62), i))
	}
	full := strings.Join(twelve, ",")
	for want, options := range map[string]ImportOptions{
		`--attributes: there is no column "street" among "id", "name"`: {Attributes: "street"},
		`--where: there is no column "town" among "id", "name"`:        {Where: []string{"town=x"}},
		"write COLUMN=VALUE":    {Where: []string{"Paris"}},
		`cannot read "city,"`:   {Attributes: "city,"},
		"name it with NAME=2":   {Attributes: "name"},
		`"12" cannot name`:      {Attributes: "12=city"},
		`"+a" cannot name`:      {Attributes: "+a=city"},
		`would be called "city`: {Attributes: "city,5"},
		"at most 12":            {Attributes: full + ",city"},
	} {
		options.Set = "s"
		wantMentions(t, r.refusal(storesCSV, options), want)
	}

	largest := fmt.Sprintf("id,name,lat,lng,district,text\n%s,%s,48.5,2.5,%[1]s,%[2]s", strings.Repeat("i", 128), strings.Repeat("x", 1024))
	wantMentions(t, r.refusal(largest+"x", ImportOptions{Set: "s", Attributes: "text"}), `column 6 ("text")`, "shorten it to 1024")
	r.load(largest, ImportOptions{Set: "s", Attributes: full})
	wantMentions(t, r.refusal(storesCSV, ImportOptions{Set: "s", Append: true, DryRun: true, Attributes: "city"}), "at most 12")
	r.load(storesCSV, ImportOptions{Set: "s", Append: true})
	if err := r.setAttributes("a", "more\x00text\x00"); !errors.Is(err, ErrTooManyAttributes) {
		t.Errorf("a thirteenth attribute gives %v", err)
	}
	if err := r.setAttributes("a", "lat\x001\x00"); err == nil {
		t.Error("an unchecked attribute was stored")
	}
}

func TestDetailsAreFoundInEveryChunkAndInTheIndex(t *testing.T) {
	places := newPlacesRig(t)
	r, file := storeRig{places.store, places.db, t}, shopsCSV("shop", 40_000)
	r.loadDistricts(featureCollection(squareFeature("all", 2, 48, 1)))
	r.load(file, ImportOptions{Set: "s"})
	plain := places.build()
	plainHashes := []string{plain.hash(setSegmentPrefix + "s"), plain.hash(baseSegment), plain.hash(deltaSegment)}
	wantSame(t, "the segment of no attributes", plain.hash(attributesPrefix+"s"), "")

	r.ok(r.setAttributes("shop-00020000", "clue\x00up\x00"))
	view := places.build()
	wantSame(t, "what nearby reads", []string{view.hash(setSegmentPrefix + "s"), view.hash(baseSegment), view.hash(deltaSegment)}, plainHashes)
	for id, want := range map[string]map[string]string{
		"shop-00000000": {}, "shop-00019999": {}, "shop-00020000": {"clue": "up"}, "shop-00020001": {}, "shop-00039999": {},
		"a": nil, "shop-00020000x": nil, "z": nil,
	} {
		stored, found, err := r.Details(t.Context(), "s", id)
		r.ok(err)
		indexed, isIndexed := view.index.Details("s", id)
		wantSame(t, id+" in the index", indexed, stored)
		wantSame(t, id, []any{found, isIndexed, stored.Attributes, stored.Districts == "all"}, []any{want != nil, want != nil, want, want != nil})
	}

	r.load(storesCSV, ImportOptions{Set: "other"})
	kept, _ := places.build().index.Details("s", "shop-00020000")
	wantSame(t, "after another build", kept.Attributes["clue"], "up")
	for first, err := range r.All(t.Context(), "s") {
		r.ok(err)
		wantSame(t, "the first", first.ID, "shop-00000000")
		break
	}
	if _, _, err := r.Details(t.Context(), "none", "a"); !errors.Is(err, ErrNoSet) {
		t.Errorf("an unknown set gives %v", err)
	}
}

func TestANewPlaceHasNoPoolsOfItsOwnYet(t *testing.T) {
	r := newStoreRig(t, testrig.SQLite(t)())
	r.load(storesCSV, ImportOptions{Set: "s", Where: []string{"city=Paris"}})
	r.load(storesCSV, ImportOptions{Set: "other"})
	r.Store = r.WithUses([]Use{
		{Campaign: "c", Task: "each", Set: "s", Places: []string{"a", "b", "c"}},
		{Campaign: "c", Task: "elsewhere", Set: "other", Places: []string{"d"}},
	})
	wantSame(t, "the effects", r.load(storesCSV, ImportOptions{Set: "s", Where: []string{"open=yes"}}).Effects,
		[]Effect{{Campaign: "c", Tasks: []string{"each"}, LiveBefore: 3, LiveAfter: 3, Lost: 1, Gained: 1, WithoutPools: 1}})
}
