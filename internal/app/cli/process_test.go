package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/redrain/redrain/internal/app/demo"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

// shell runs real processes in a folder of their own, which is also their TMPDIR.
type shell struct {
	t   testing.TB
	dir string
	env []string
}

func (s shell) command(program string, args ...string) *exec.Cmd {
	if program == "redrain" {
		program = install(s.t)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = s.dir, s.t.Output()
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + s.dir, "GORACE=" + exitAtOnce}, s.env...)
	return cmd
}

func (s shell) run(program string, args ...string) apptest.Answer {
	s.t.Helper()
	output, err := s.command(program, args...).Output()
	apptest.Must(s.t, err)
	return apptest.Answer{Body: strings.TrimSpace(string(output))}
}

// serve starts a server, which must end well on SIGTERM, and returns what it announces.
func (s shell) serve(command string) (tour demo.Tour) {
	s.t.Helper()
	cmd := s.command("redrain", command, "--listen", "127.0.0.1:0", "--json")
	stdout, err := cmd.StdoutPipe()
	apptest.Must(s.t, err)
	apptest.Must(s.t, cmd.Start())
	s.t.Cleanup(func() {
		apptest.Must(s.t, cmd.Process.Signal(syscall.SIGTERM))
		apptest.Must(s.t, cmd.Wait())
	})
	apptest.Must(s.t, json.NewDecoder(stdout).Decode(&tour))
	return tour
}

func TestTheDemosStepsWork(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("curl"); err != nil {
		testrig.Missing(t, "curl is not installed")
	}
	// A round that ended between the steps would refill the district.
	const round, firstEdge = 6 * time.Hour, 4 * time.Hour // midnight in Shanghai is 16:00 UTC
	if left := time.Until(time.Now().Add(-firstEdge).Truncate(round).Add(firstEdge + round)); left < 30*time.Second {
		time.Sleep(left)
	}
	s := shell{t: t, dir: t.TempDir()}
	t.Cleanup(func() {
		if left, err := os.ReadDir(s.dir); err != nil || len(left) > 0 {
			t.Errorf("the demo left %v behind: %v", left, err)
		}
	})
	tour := s.serve("demo")
	// The steps must hold while the made-up players are at work.
	client := apptest.NewClient(t, tour.URL)
	left := client.Get("/v1/districts").Text("districts")
	apptest.Eventually(t, "others are winning", func() bool { return client.Get("/v1/districts").Text("districts") != left })
	if !strings.HasPrefix(tour.Console, tour.URL+"/admin/enter?key=") || tour.Play != tour.URL+"/play" {
		t.Errorf("the links are %s and %s", tour.Console, tour.Play)
	}
	var answers []apptest.Answer
	for _, step := range tour.Steps {
		answers = append(answers, s.run("sh", "-c", step.Command))
	}
	nearby, before, draw, after, wallet := answers[0], answers[1], answers[2], answers[3], answers[4]
	if draw.Text("result") != "won" || draw.Text("award.poi") != nearby.Text("points.0.poi") || draw.Text("award") != wallet.Text("awards.0") {
		t.Errorf("want the nearest packet won and in the wallet:\n%s\n%s\n%s", nearby.Body, draw.Body, wallet.Body)
	}
	if n, err := strconv.Atoi(before.Text("remaining")); err != nil || after.Text("remaining") != strconv.Itoa(n-1) {
		t.Errorf("want one less:\n%s\n%s", before.Body, after.Body)
	}
}

func TestServeHandsOutNoGuestTokens(t *testing.T) {
	t.Parallel()
	response, err := http.Post(shell{t: t, dir: t.TempDir()}.serve("serve").URL+"/play/demo/guest", "", nil)
	apptest.Must(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusNotFound {
		t.Errorf("the route answers %s", response.Status)
	}
}

func TestRealFilesFromImportToDraw(t *testing.T) {
	t.Parallel()
	type file struct{ kind, name, datum, imported string }
	stations := file{"pois", "pois/de_db_stations_semicolon.csv", "wgs84", "6605"}
	marne := file{"districts", "districts/marne_communes.geojson", "wgs84", "613"}
	china := file{"districts", "districts/china_districts_datav_2021.geojson.gz", "gcj02", "2875"}
	own := file{"pois", "", "", "1"} // one point, where the player stands
	for name, c := range map[string]struct {
		files                     []file
		mysql                     bool
		lat, lng, datum, district string
	}{
		"stations":              {[]file{stations, marne}, false, "50.7678", "6.091499", "wgs84", ""},
		"marne after its POIs":  {[]file{stations, own, marne}, true, "49.2539", "4.034", "wgs84", "51454"},
		"marne before its POIs": {[]file{marne, own}, false, "49.2539", "4.034", "wgs84", "51454"},
		"china":                 {[]file{china, own}, false, "31.2397", "121.4998", "gcj02", "310115"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := shell{t: t, dir: t.TempDir()}
			if c.mysql {
				s.env = []string{"REDRAIN_DB=" + testrig.MySQLURL(t)}
			}
			for _, f := range c.files {
				if f == own {
					f.name, f.datum = s.write("own.csv", "id,lat,lng\nhere,"+c.lat+","+c.lng+"\n"), c.datum
				} else {
					f.name = testrig.Corpus(t, f.name)
				}
				args := []string{"import", f.kind, f.name, "--datum", f.datum, "--json"}
				if f.kind == "pois" {
					args = append(args, "--set", "shops")
				}
				if report := s.run("redrain", args...); report.Text("imported") != f.imported {
					t.Errorf("%s: %s, want %s imported", f.name, report.Body, f.imported)
				}
			}
			s.play(c.lat, c.lng, c.datum, c.district)
		})
	}
}

func (s shell) write(name, text string) (path string) {
	path = filepath.Join(s.dir, name)
	apptest.Must(s.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// play applies a campaign beside a running server, and wins its only prize.
func (s shell) play(lat, lng, datum, district string) {
	client := apptest.NewClient(s.t, s.serve("serve").URL)
	edits := []string{"2027-02-01", "2020-01-01", "2027-02-03", "2099-01-01", "rounds:", "#", "stock: 3", "stock: 1", "district, round", "district"}
	if district == "" {
		edits = slices.Concat([]string{"per: [district, round]", ""}, edits)
	}
	s.run("redrain", "apply", s.write("spring.yaml", apptest.Edit(apptest.Campaign, edits...)))

	here, poi := fmt.Sprintf("lat=%s&lng=%s&datum=%s", lat, lng, datum), ""
	apptest.Eventually(s.t, "the campaign is live", func() bool {
		poi = client.Get("/v1/nearby?" + here).Text("points.0.poi")
		return poi != ""
	})
	if district != "" {
		client.Get("/v1/district?"+here).Want(200, `{"id":"`+district+`","remaining":1}`)
	}
	body := fmt.Sprintf(`{"campaign":"spring","task":"rain","poi":%q,"lat":%s,"lng":%s,"datum":%q}`, poi, lat, lng, datum)
	bearer := "Authorization: Bearer " + s.run("redrain", "token", "ann").Body
	client.Do(http.MethodPost, "/v1/draws", body, bearer, "Idempotency-Key: k").Want(200, `{"result":"won"}`)
	apptest.Eventually(s.t, "the point is sold out", func() bool { return client.Get("/v1/nearby?"+here).Text("points") == "[]" })
	if district != "" {
		client.Get("/v1/districts/"+district).Want(200, `{"remaining":0}`)
	}
}
