package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/redrain/redrain/internal/app/cli"
	"github.com/redrain/redrain/internal/dev/apptest"
	"github.com/redrain/redrain/internal/testrig"
)

// exitAtOnce spares each command the second that the race detector sleeps at its end.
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

// TestScripts gives each script the town's three files, with a campaign that is yet to come.
func TestScripts(t *testing.T) {
	redrain := install(t)
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "private": private, "win": win, "ledger": editLedger},
		Setup: func(e *testscript.Env) (err error) {
			e.Setenv("GORACE", exitAtOnce)
			e.Setenv("PATH", filepath.Dir(redrain))
			for name, text := range map[string]string{
				"districts.json": apptest.Districts, "shops.csv": apptest.Shops, "spring.yaml": apptest.Edit(apptest.Campaign, "2027", "2097"),
			} {
				err = errors.Join(err, os.WriteFile(filepath.Join(e.WorkDir, name), []byte(text), 0o600))
			}
			return err
		},
	})
}

// exits runs a command that must fail with a status: exits 2 redrain --nonsense.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// private wants a file that only its owner can read: private FILE.
func private(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	if ts.Check(err); info.Mode().Perm() != 0o600 {
		ts.Fatalf("%s has the mode %s", args[0], info.Mode())
	}
}
