package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/redrain/redrain/internal/app/cli"
	"github.com/redrain/redrain/internal/app/demo"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

// exitAtOnce saves each command the second that the race detector sleeps at its end.
const exitAtOnce = "atexit_sleep_ms=0"

// TestMain lets this binary stand in for redrain when it is called by that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "redrain" {
		os.Exit(cli.Main())
	}
	testrig.Main(m)
}

// install returns the path of a redrain in a folder of its own.
func install(t testing.TB) string {
	self, err := os.Executable()
	apptest.Must(t, err)
	path := filepath.Join(t.TempDir(), "redrain")
	apptest.Must(t, os.Symlink(self, path))
	return path
}

// shell runs real processes in a folder of their own, which is also their TMPDIR.
type shell struct {
	t   testing.TB
	dir string
	env []string
}

func (s shell) command(program string, args ...string) *exec.Cmd {
	if program == "redrain" {
		testrig.Needs(s.t, "the program as a process")
		program = install(s.t)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = s.dir, s.t.Output()
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + s.dir, "GORACE=" + exitAtOnce, "REDRAIN_DRAIN_DELAY=0s"}, s.env...)
	return cmd
}

func (s shell) run(program string, args ...string) apptest.Answer {
	s.t.Helper()
	output, err := s.command(program, args...).Output()
	apptest.Must(s.t, err)
	return apptest.Answer{Body: strings.TrimSpace(string(output))}
}

func (s shell) write(name, text string) (path string) {
	path = filepath.Join(s.dir, name)
	apptest.Must(s.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// announcement is what serve or demo prints once it listens.
type announcement struct {
	demo.Tour
	SetUp string
}

// launch starts a server with --json, which is killed at the test's end if it still runs.
func (s shell) launch(cmd *exec.Cmd) (at announcement) {
	s.t.Helper()
	cmd.Args = append(cmd.Args, "--json")
	stdout, err := cmd.StdoutPipe()
	apptest.Must(s.t, err)
	apptest.Must(s.t, cmd.Start())
	s.t.Cleanup(func() { s.kill(cmd) })
	apptest.Must(s.t, json.NewDecoder(stdout).Decode(&at))
	return at
}

// serve launches a server that must exit cleanly on SIGTERM at the test's end.
func (s shell) serve(command string, flags ...string) announcement {
	s.t.Helper()
	cmd := s.command("redrain", append([]string{command, "--listen", "127.0.0.1:0"}, flags...)...)
	at := s.launch(cmd)
	s.t.Cleanup(func() { s.stop(cmd) })
	return at
}

func (s shell) stop(cmd *exec.Cmd) {
	apptest.Must(s.t, cmd.Process.Signal(syscall.SIGTERM))
	apptest.Must(s.t, cmd.Wait())
}

// kill fails the test if the process has exited by itself.
func (s shell) kill(cmd *exec.Cmd) {
	if cmd.ProcessState != nil {
		return
	}
	apptest.Must(s.t, cmd.Process.Kill())
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != -1 {
		s.t.Errorf("%s ended before it was killed: %v", cmd.Path, err)
	}
}

// publish imports the test shops, and applies a campaign.
func (s shell) publish(campaign string) {
	s.run("redrain", "import", "pois", s.write("shops.csv", apptest.Shops), "--set", "shops", "--datum", "wgs84")
	s.run("redrain", "apply", s.write("spring.yaml", campaign))
}

// awaitLive returns a client of a server, once its map shows the campaign.
func (s shell) awaitLive(url string) *apptest.Client {
	client := apptest.NewClient(s.t, url)
	apptest.Eventually(s.t, "the campaign is live", func() bool { return client.Get("/v1/nearby?"+apptest.NearA).Text("points.0.poi") == "a" })
	return client
}
