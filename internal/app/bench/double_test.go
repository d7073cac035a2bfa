package bench_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/bench"
	"github.com/redrain/redrain/internal/dev/apptest"
)

// drawAnswer plays the server's part in a draw, at a time since the start of the run.
type drawAnswer func(since time.Duration, r *http.Request, body string) (status int, answer string)

const missed = `{"result":"missed"}`

// againstDouble offers 100 draws a second for 10 s to a server on pipes, where time can be made up.
// Its map ignores the campaign that it is asked for.
func againstDouble(draw drawAnswer) bench.Options {
	start := time.Now()
	fixed := map[string]string{
		"/v1/campaigns": `{"server_time":"2000-01-01T00:00:00Z","campaigns":[{"id":"spring","live":true,"claim_radius":100,
			"rounds":[{"start":"2000-01-01T00:00:00Z","end":"2001-01-01T00:00:00Z"}],"tasks":[{"id":"rain","tries":1}]}]}`,
		"/v1/nearby": `{"points":[{"campaign":"other","task":"theirs","poi":"a"},{"campaign":"spring","task":"rain","poi":"a\"b"}]}`,
	}
	serve := func(socket net.Conn) {
		defer socket.Close()
		reader := bufio.NewReader(socket)
		for r, err := http.ReadRequest(reader); err == nil; r, err = http.ReadRequest(reader) {
			status, answer := http.StatusOK, fixed[r.URL.Path]
			if body, _ := io.ReadAll(r.Body); r.URL.Path == "/v1/draws" {
				status, answer = draw(time.Since(start), r, string(body))
			}
			_, _ = fmt.Fprintf(socket, "HTTP/1.1 %d X\r\nRetry-After: 2\r\nContent-Length: %d\r\n\r\n%s", status, len(answer), answer)
		}
	}
	return bench.Options{
		URL: "http://double.test", Campaign: "spring", Secret: apptest.Secret, Around: []geo.Point{{}}, Mix: bench.Mix{bench.Draw: 1},
		Rate: 100, Duration: 10 * time.Second, Timeout: 20 * time.Second, Players: 10, Connections: 2,
		Dial: func(context.Context, string, string) (net.Conn, error) {
			client, server := net.Pipe()
			go serve(server)
			return client, nil
		},
	}
}
