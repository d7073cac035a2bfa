package cli_test

import (
	"bufio"
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

// benchUntilProgress interrupts a rehearsal once it has completed something.
func (s shell) benchUntilProgress(args ...string) (result apptest.Answer, notes string) {
	s.t.Helper()
	cmd := s.command("redrain", append([]string{"bench", "--json", "--duration", "5m", "--rate", "200"}, args...)...)
	var stdout bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, nil
	stderr, err := cmd.StderrPipe()
	apptest.Must(s.t, err)
	apptest.Must(s.t, cmd.Start())
	interrupted := false
	for lines := bufio.NewScanner(stderr); lines.Scan(); notes += lines.Text() + "\n" {
		if line := lines.Text(); !interrupted && strings.Contains(line, " completed") && !strings.Contains(line, " 0 completed") {
			interrupted = true
			apptest.Must(s.t, cmd.Process.Signal(os.Interrupt))
		}
	}
	if err := cmd.Wait(); err != nil {
		s.t.Fatalf("%v: %s", err, notes)
	}
	return apptest.Answer{Body: stdout.String()}, notes
}

func (s shell) wantNothingMade() {
	s.t.Helper()
	if made, err := os.ReadDir(s.dir); err != nil || len(made) > 0 {
		s.t.Errorf("the command made %v: %v", made, err)
	}
}

func TestBenchNeedsOnlyTheURLOfADemo(t *testing.T) {
	t.Parallel()
	url, s := shell{t: t, dir: t.TempDir()}.serve("demo").URL, shell{t: t, dir: t.TempDir()}
	s.env = []string{"REDRAIN_CAMPAIGN=demo"} // meant for other commands, so it must not make bench draw
	result, notes := s.benchUntilProgress(url)
	if result.Text("interrupted") != "true" || result.Text("kinds.0.answers.0.status") != "200" || strings.Contains(result.Body, `"draw"`) || !strings.Contains(notes, "only read") {
		t.Errorf("got %s after %s", result.Body, notes)
	}
	result, notes = s.benchUntilProgress(url, "--campaign", "demo", "--mix", "draw=1")
	if result.Text("kinds.0.answers.0.status") != "200" || !strings.Contains(notes, "real payouts and webhooks") {
		t.Errorf("got %s after %s", result.Body, notes)
	}
	s.wantNothingMade()
}

func TestBenchReadsTheLocalDataAndMakesNoSecret(t *testing.T) {
	t.Parallel()
	testrig.Needs(t, "the program as a process")
	const withoutPlaces = "tasks:\n  - {id: gift, claim: grant, drops: [{prize: card, chance: 1, stock: 9}]}"
	n, s := apptest.Start(t, node.Settings{}).OpenTown("stock: 3", "stock: 100000", "tasks:", withoutPlaces), shell{t: t, dir: t.TempDir()}
	draws := []string{n.URL, "--campaign", "spring", "--mix", "draw=1"}
	withData := append([]string{"--data", n.Settings.DataDir}, draws...)
	for want, args := range map[string][]string{
		"need the server's app secret": withData,
		"nowhere for players":          {n.URL},
		"holds no redrain data":        {n.URL, "--data", "mistyped"},
		"is not a rate":                {n.URL, "--rate", "0"},
		"is not a position":            {n.URL, "--around", "31.2"},
		"cannot read":                  {n.URL, "--mix", "draws=1"},
	} {
		if output, err := s.command("redrain", append([]string{"bench", "--json"}, args...)...).Output(); err == nil || !strings.Contains(string(output), want) {
			t.Errorf("%v: got %s, want %s", args, output, want)
		}
	}
	if kept, err := n.Stores().Campaigns.KeptSecret(t.Context(), "app"); kept != "" || err != nil {
		t.Errorf("a secret was made: %v", err)
	}
	s.env = []string{"REDRAIN_APP_SECRET=" + apptest.Secret}
	for _, args := range [][]string{withData, append(draws, "--around", "31.2,121.45")} {
		if result, _ := s.benchUntilProgress(args...); result.Text("kinds.0.answers.0.code") != "won" || !strings.HasPrefix(result.Text("player_prefix"), "bench-") {
			t.Errorf("%v: got %s", args, result.Body)
		}
	}
	s.wantNothingMade()
}
