package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/redrain/redrain/internal/testrig"
)

const module = "github.com/redrain/redrain"

// lab owns the binary, the folders and the processes of a run.
type lab struct {
	options
	ctx          context.Context
	root, binary string
	processes    []*testrig.Process
}

func openLab(ctx context.Context, o options) (*lab, error) {
	root, err := os.MkdirTemp(o.Dir, "redrain-compare-")
	if err != nil {
		return nil, err
	}
	l := &lab{options: o, ctx: ctx, root: root, binary: filepath.Join(root, "redrain")}
	if _, err := output(exec.CommandContext(ctx, "go", "build", "-o", l.binary, module)); err != nil {
		return nil, errors.Join(err, l.close())
	}
	return l, nil
}

// folder makes an empty folder, which lasts until the lab is cleared.
func (l *lab) folder() (string, error) {
	work := filepath.Join(l.root, "work")
	if err := os.MkdirAll(work, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(work, "")
}

// start runs a server until the lab is cleared.
func (l *lab) start(cmd *exec.Cmd) (*testrig.Process, error) {
	process, err := testrig.Start(cmd)
	if err == nil {
		l.processes = append(l.processes, process)
	}
	return process, err
}

// clear ends all servers and deletes their data.
func (l *lab) clear() error {
	for _, process := range slices.Backward(l.processes) {
		process.Kill()
	}
	l.processes = nil
	return os.RemoveAll(filepath.Join(l.root, "work"))
}

func (l *lab) close() error { return errors.Join(l.clear(), os.RemoveAll(l.root)) }

// benchmark runs Go benchmarks of a package such as "/collector" once, and returns
// their metrics by name and unit, as in metrics["BenchmarkCounters/sqlite/first"]["ns/op"].
func (l *lab) benchmark(pkg, pattern string, flags ...string) (map[string]map[string]float64, error) {
	args := append([]string{"test", module + pkg, "-run", "^$", "-bench", pattern}, flags...)
	text, err := output(exec.CommandContext(l.ctx, "go", args...))
	if err != nil {
		return nil, err
	}
	metrics := parseBenchmarks(text)
	if len(metrics) == 0 {
		return nil, fmt.Errorf("no benchmark %s ran in %s:\n%s", pattern, pkg, text)
	}
	return metrics, nil
}

func parseBenchmarks(text string) map[string]map[string]float64 {
	metrics := map[string]map[string]float64{}
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) < 4 || !strings.HasPrefix(line, "Benchmark") {
			continue
		}
		name := fields[0]
		if cores := strings.TrimRight(name, "0123456789"); strings.HasSuffix(cores, "-") {
			name = cores[:len(cores)-1]
		}
		metrics[name] = map[string]float64{}
		for i := 2; i+1 < len(fields); i += 2 {
			if value, err := strconv.ParseFloat(fields[i], 64); err == nil {
				metrics[name][fields[i+1]] = value
			}
		}
	}
	return metrics
}

// output runs a command to its end, and returns its standard output.
func output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", cmd, err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

func freeAddress() (string, error) {
	port, err := testrig.FreePort()
	return "127.0.0.1:" + port, err
}
