package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/redrain/redrain/internal/testrig"
)

const appSecret = "the-app-secret-of-a-comparison-on-loopback"

// server is a process that listens.
type server struct {
	*testrig.Process
	address string
	// adminAddress is empty but for redrain.
	adminAddress string
}

// deployment is a data folder of the real binary, and its server once started.
type deployment struct {
	server
	lab   *lab
	dir   string
	flags []string
}

// deploy takes flags that every command gets, such as --db.
func (l *lab) deploy(flags ...string) (*deployment, error) {
	dir, err := l.folder()
	return &deployment{lab: l, dir: dir, flags: append([]string{"--data", dir, "--app-secret", appSecret}, flags...)}, err
}

func (d *deployment) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(d.lab.ctx, d.lab.binary, slices.Concat(d.flags, args)...)
	// The developer's own REDRAIN_DB must never receive made-up campaigns.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "REDRAIN_") })
	return cmd
}

// run returns a command's standard output. Input may be nil.
func (d *deployment) run(input io.Reader, args ...string) (string, error) {
	cmd := d.command(args...)
	cmd.Stdin = input
	return output(cmd)
}

// importPOIs streams points [from, to) of a world into a set.
func (d *deployment) importPOIs(set string, w *world, from, to int) error {
	reader, writer := io.Pipe()
	defer func() { _ = reader.Close() }() // frees the writer if the import fails
	go func() { writer.CloseWithError(w.writeCSV(writer, from, to)) }()
	_, err := d.run(reader, "import", "pois", "-", "--set", set, "--datum", "wgs84")
	return err
}

func (d *deployment) apply(campaign string) error {
	_, err := d.run(strings.NewReader(campaign), "apply", "-")
	return err
}

// serve starts the server with request limits off, and waits until it is ready.
func (d *deployment) serve() (err error) {
	if d.address, err = freeAddress(); err != nil {
		return err
	}
	if d.adminAddress, err = freeAddress(); err != nil {
		return err
	}
	if d.Process, err = d.lab.start(d.command("serve", "--listen", d.address, "--admin-listen", d.adminAddress, "--rate-limit", "off")); err != nil {
		return err
	}
	return d.Await(func() error {
		_, err := d.get("/readyz")
		return err
	})
}

// get returns the body of an answer of 200.
func (s *server) get(target string) ([]byte, error) {
	response, err := http.Get("http://" + s.address + target)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s %s", target, response.Status, body)
	}
	return body, err
}

// getJSON also returns the length of the body.
func getJSON[T any](s *server, target string) (answer T, bytes int, err error) {
	body, err := s.get(target)
	if err != nil {
		return answer, 0, err
	}
	err = json.Unmarshal(body, &answer)
	return answer, len(body), err
}

// campaignOf returns the campaign spring, which is always open, with one item and the given tasks.
func campaignOf(tasks ...string) string {
	return `id: spring
name: Spring rain
time_zone: Asia/Shanghai
start: 2020-01-01 00:00
end: 2120-01-01 00:00
prizes:
  - {id: card, name: Lucky card, kind: item}
tasks:
  - ` + strings.Join(tasks, "\n  - ") + "\n"
}

// taskOn returns a task that always wins, and never runs out.
func taskOn(id, set string) string {
	return fmt.Sprintf("{id: %s, pois: %s, drops: [{prize: card, chance: 1, stock: 1000000000}]}", id, set)
}
