package apptest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

// settled waits until an upload waits for someone, or has ended.
func settled(t *testing.T, c *apptest.Client, upload string) (answer apptest.Answer) {
	t.Helper()
	apptest.Eventually(t, "the upload settles", func() bool {
		answer = c.Get(upload)
		return !strings.HasSuffix(answer.Text("stage"), "ing")
	})
	return answer
}

func sendUpload(c *apptest.Client, query, file string) string {
	return api + "/uploads/" + c.Post(api+"/uploads?"+query, file).Want(200, `{"stage":"checking","turn":1}`).Text("id")
}

func TestAnUploadIsCorrectedAndConfirmed(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
		c := as(n.OpenTown(), admin.Operator)
		file := "id,lat,lng,remark\na,31.18,121.52,Tea\nb,31.1784276,121.5272106,Books\nd,31.2,121.45,=New\n" + strings.Repeat("x,=north,121,Bad\n", 9000)
		upload := sendUpload(c, "kind=pois&set=shops&name=shops.csv", file)
		settled(t, c, upload).Want(200, `{"stage":"refused","findings":{"bad_row_count":9000,"columns":{"lat":"lat"}}}`)
		if rows := c.Get(upload + "/errors").Body; strings.Count(rows, "\n") != 9001 || !strings.Contains(rows, ",'=north,") {
			t.Errorf("the bad rows are %d lines: %.300s", strings.Count(rows, "\n"), rows)
		}
		c.Post(upload+"/confirm", `{"turn":1}`).Refused(409, "wrong_state", "not ready")

		c.Post(upload+"/check", `{"settings":{"set":"shops","skip_invalid":true,"columns":"name=remark"}}`).Want(200, `{"turn":2}`)
		settled(t, c, upload).Want(200, `{"stage":"ready","findings":{"pois":{"total":3,"added":1,"removed":1,"moved":1}}}`)
		c.Get(api+"/sets/shops/points").Want(200, `{"points":[{},{},{"id":"c"}]}`)
		c.Post(upload+"/confirm", `{"turn":1}`).Refused(409, "wrong_state", "changed")
		c.Post(upload+"/confirm", `{"turn":2}`).Want(200, `{"stage":"importing"}`)
		settled(t, c, upload).Want(200, `{"stage":"done","findings":{"pois":{"dry_run":false}}}`)
		c.Post(upload+"/cancel", "").Want(200, `{"stage":"done"}`)
		c.Get(api+"/audit?action=pois.import").Want(200, `{"entries":[{"by":"operator","via":"api","outcome":"done"}]}`)
		if csv := c.Get(api + "/sets/shops/export").Body; !strings.Contains(csv, "d,'=New,31.2,121.45,01001") {
			t.Errorf("the export is %q", csv)
		}
	})
}

func TestACancelledImportIsAllOrNothing(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
		c := as(n.OpenTown(), admin.Operator)
		var file strings.Builder
		file.WriteString("id,lat,lng\n")
		for i := range 100_000 {
			fmt.Fprintf(&file, "s%d,31.%06d,121.5\n", i, i)
		}
		upload := sendUpload(c, "kind=pois&set=shops", file.String())
		settled(t, c, upload).Want(200, `{"stage":"ready"}`)
		c.Post(upload+"/confirm", `{"turn":1}`).Want(200, `{}`)
		c.Post(upload+"/cancel", "").Want(200, `{}`)
		stage := settled(t, c, upload).Text("stage")
		if points := c.Get(api + "/sets/shops").Text("points"); points != map[string]string{"cancelled": "3", "done": "100000"}[stage] {
			t.Errorf("the upload is %s, and the set has %s points", stage, points)
		}
	})
}

func TestUploadsOfEveryKindSayWhatIsWrong(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{}).OpenTown("kind: item", "kind: coupon, codes: imported")
	c := as(n, admin.Operator)
	for query, cause := range map[string]string{
		"": "kind", "kind=pois": "set", "kind=pois&set=a&datum=mars": "datum", "kind=districts&append=true": "append",
		"kind=codes&campaign=spring&prize=none": "prize",
	} {
		c.Post(api+"/uploads?"+query, "x").Refused(400, "invalid_request", cause)
	}
	c.Post(api+"/uploads?kind=districts", "").Refused(400, "invalid_request", "empty")
	for _, query := range []string{"kind=pois&set=a", "kind=districts", "kind=codes&campaign=spring&prize=card"} {
		got := settled(t, c, sendUpload(c, query, "%PDF-1.7\n\x00\x01\x02")).Want(200, `{"stage":"refused"}`)
		if problem := got.Text("problem"); problem == "" || strings.Contains(problem, "server") {
			t.Errorf("%s is refused with %q", query, problem)
		}
	}
	settled(t, c, sendUpload(c, "kind=districts", apptest.Districts)).Want(200, `{"findings":{"districts":{"replaced":2},"outlines":[{},{}]}}`)
	settled(t, c, sendUpload(c, "kind=codes&campaign=spring&prize=card", "code\nAAAA-1111\n")).Want(200, `{"findings":{"codes":{"imported":1}}}`)
}

func TestUploadsAreBoundedAndEndWithTheirNode(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{})
	c := as(n, admin.Operator)
	var uploads []string
	for range 16 {
		uploads = append(uploads, sendUpload(c, "kind=pois&set=shops", apptest.Shops))
	}
	c.Post(api+"/uploads?kind=districts", "{}").Refused(409, "too_many_uploads", "discard")
	c.Post(uploads[0]+"/cancel", "").Want(200, `{"stage":"cancelled"}`)
	apptest.Eventually(t, "there is room again", func() bool { return c.Post(api+"/uploads?kind=districts", "{}").Status == 200 })
	n.Stop()

	c = as(apptest.Start(t, n.Settings), admin.Owner)
	c.Get(uploads[0]).Want(200, `{"stage":"cancelled"}`)
	c.Get(uploads[1]).Want(200, `{"stage":"failed"}`)
	c.Get(api+"/sets").Want(200, `{"sets":[]}`)
}

func TestAnyNodeSteersAnUpload(t *testing.T) {
	t.Parallel()
	settings := node.Settings{DatabaseURL: testrig.MySQLURL(t)}
	holder, other := as(apptest.Start(t, settings), admin.Operator), apptest.Start(t, settings)
	c := as(other, admin.Owner)
	upload, waiting := sendUpload(holder, "kind=pois&set=shops", apptest.Shops), sendUpload(holder, "kind=districts", apptest.Districts)
	settled(t, c, upload).Want(200, `{"stage":"ready"}`)
	c.Post(upload+"/confirm", `{"turn":1}`).Want(200, `{}`)
	settled(t, c, upload).Want(200, `{"stage":"done"}`)
	c.Get(api+"/audit?action=pois.import").Want(200, `{"entries":[{"by":"owner"}]}`)

	// The holder's clock stands still, so from here it looks dead.
	other.SetTime("2027-02-01T11:31:01+08:00")
	c.Get(waiting).Want(200, `{"stage":"failed"}`)
	c.Post(waiting+"/confirm", `{"turn":1}`).Refused(409, "wrong_state", "not ready")
}

func TestPointsAreFoundAndEdited(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(_ *testing.T, n *apptest.Node) {
		c, points := as(n.OpenTown(), admin.Operator), api+"/sets/shops/points"
		c.Get(api+"/sets/shops").Want(200, `{"points":3,"used_by":["spring"]}`)
		c.Post(points, `{"poi":"a/东","name":"Teapots","lat":31,"lng":121}`).Want(200, `{"before":null,"after":{"lat":31}}`)
		c.Post(points, `{"poi":"a","lat":31,"lng":121}`).Refused(409, "id_taken", "already")
		c.Post(points, `{"poi":"e","lat":91,"lng":121}`).Refused(400, "invalid_request", "lat")
		c.Post(points, `{"poi":"","lat":31,"lng":121}`).Refused(400, "invalid_request", "poi")
		c.Post(points+"/move", `{"poi":"e","lat":31,"lng":121}`).Refused(404, "not_found", "no point")
		c.Post(points+"/move", `{"poi":"a","lat":30,"lng":120}`).Want(200, `{"after":{"name":"Tea","lat":30}}`)
		c.Get(points+"?q=TEA&limit=1").Want(200, `{"points":[{"id":"a","lng":120}],"next_cursor":"a"}`)
		c.Get(points+"?q=TEA&cursor=a").Want(200, `{"points":[{"id":"a/东"}],"next_cursor":null}`)
		c.Get(api+"/sets/shops/map?south=29&north=30.5&west=119.5&east=-170").Want(200, `{"count":1,"points":[{"id":"a"}],"crowds":[]}`)
		c.Get(api+"/sets/shops/map?south=NaN").Refused(400, "invalid_request", "south")
		for _, id := range []string{"a", "b", "c"} {
			c.Post(points+"/remove", fmt.Sprintf(`{"poi":%q}`, id)).Want(200, `{"after":null}`)
		}
		c.Post(points+"/remove", `{"poi":"a/东"}`).Refused(409, "last_point", "empty")
		c.Get(api+"/audit?action=poi.move").Want(200, `{"entries":[{"subject":"shops","before":{"lat":31.1774276},"after":{"lat":30}}]}`)
		c.Get(api+"/sets/none/export").Refused(404, "not_found", "set")
	})
}

func TestAttributesAreUploadedListedAndEdited(t *testing.T) {
	t.Parallel()
	apptest.EachDatabase(t, func(t *testing.T, n *apptest.Node) {
		c, points := as(n, admin.Operator), api+"/sets/cafes/points"
		const file = "id,lat,lng,city,hours\na,48.8,2.3,Paris,9-5\nb,45.7,4.8,Lyon,\nc,43.3,5.3,Nice,8-4\n"
		c.Post(api+"/uploads?kind=districts&where=a=b", file).Refused(400, "invalid_request", "where")
		upload := sendUpload(c, "kind=pois&set=cafes&attributes=city,hours&where=city=Paris&where=city=Lyon", file)
		settled(t, c, upload).Want(200, `{"findings":{"pois":{"total":2,"filtered":1},"preview":{"sample":[{"attributes":{"hours":"9-5"}},{}]}}}`)
		c.Post(upload+"/confirm", `{"turn":1}`)
		settled(t, c, upload).Want(200, `{"stage":"done"}`)

		c.Post(points+"/move", `{"poi":"a","lat":48,"lng":2,"attributes":{"hours":"","clue":"up"}}`).Want(200, `{"before":{"attributes":{"hours":"9-5"}}}`)
		c.Post(points+"/move", `{"poi":"a","lat":49,"lng":2}`).Want(200, `{"after":{"attributes":{"city":"Paris","clue":"up"}}}`)
		c.Post(points, `{"poi":"d","lat":49,"lng":2,"attributes":{"clue":"\u0000"}}`).Refused(400, "invalid_request", "clue")
		c.Get(api+"/sets/cafes").Want(200, `{"attributes":["city","clue"]}`)
		c.Get(points).Want(200, `{"points":[{"attributes":{"clue":"up"}},{"attributes":{"city":"Lyon"}}]}`)
		c.Get(api+"/sets/cafes/map").Want(200, `{"points":[{"attributes":{"clue":"up"}},{}]}`)
	})
}

func TestOutlinesFollowTheViewAndTheBoundaries(t *testing.T) {
	t.Parallel()
	n := apptest.Start(t, node.Settings{})
	c, outlines := as(n, admin.Viewer), api+"/districts/outlines"
	c.Get(outlines).Want(200, `{"districts":[]}`)
	n.ImportDistricts(apptest.Districts)
	c.Get(outlines).Want(200, `{"districts":[{"name":"West"},{}],"bounds":{"south":31.1,"west":121.4,"north":31.3,"east":121.6}}`)
	c.Get(outlines+"?south=31&north=32&west=121.55&east=122").Want(200, `{"districts":[{"id":"east"}]}`)
}
