//go:build linux

package faults

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/redrain/redrain/internal/app/cli"
	"github.com/redrain/redrain/internal/testrig"
)

var (
	rounds = flag.Int("rounds", 3, "how many kills must land in each kind of work")
	seed   = flag.Uint64("seed", 2017, "of the moments of kills and the places of damage")

	buildDir string
)

// build makes the binary as it is released, whatever flags the tests have.
var build = sync.OnceValues(func() (string, error) {
	path := filepath.Join(buildDir, "redrain")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s", "-o", path, "../../..").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("build redrain: %w\n%s", err, output)
	}
	return path, nil
})

// TestMain also lets this binary stand in for a redrain whose clock can be set.
func TestMain(m *testing.M) {
	if path := os.Getenv(clockVariable); path != "" {
		os.Exit(cli.MainWithClock(clockAt(path).now))
	}
	// These tests mostly wait, so more of them than there are cores can run at once.
	// They stay on the disk, whose syncs are part of the work that a kill must land in.
	err := errors.Join(flag.Set("test.parallel", "6"), os.Setenv("TMPDIR", os.TempDir()))
	if err == nil {
		buildDir, err = os.MkdirTemp("", "redrain-faults-")
	}
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(buildDir) }()
	testrig.Main(m)
}
