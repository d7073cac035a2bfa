//go:build linux

package faults

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/redrain/redrain/internal/dev/apptest"
)

func TestASecondServerOnTheSameFolderIsRefused(t *testing.T) {
	eachEngine(t, func(s *site) {
		v := s.open(campaign).serve()
		c := v.gatherCrowd()
		s.awaitMore("draws are answered", &c.answered, crowdSize)
		s.refused("another server is using "+s.data, serve...)
		s.awaitMore("draws are still answered", &c.answered, crowdSize)
		if c.leave(); c.unavailable.Load()+c.cutOff.Load() > 0 {
			s.Errorf("the first server left %d draws unanswered", c.unavailable.Load()+c.cutOff.Load())
		}
		s.run(s.importEdition("new")...)
		v.awaitEdition("new")
		v.audit()
	})
}

// beginDraw returns once the server has a draw in hand, and waits for its body.
func (v *server) beginDraw(player string) (finish func()) {
	s := v.site
	conn, err := net.Dial("tcp", strings.TrimPrefix(v.URL, "http://"))
	s.must(err)
	s.Cleanup(func() { _ = conn.Close() })
	in := bufio.NewReader(conn)
	exchange := func(text string, status int) string {
		_, err := io.WriteString(conn, text)
		s.must(err)
		response, err := http.ReadResponse(in, nil)
		s.must(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil || response.StatusCode != status {
			s.Fatalf("got %s %s (%v), want %d", response.Status, body, err, status)
		}
		return string(body)
	}
	exchange(fmt.Sprintf("POST /v1/draws HTTP/1.1\r\nHost: test\r\n%s\r\nIdempotency-Key: key\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n",
		apptest.Bearer(player), len(apptest.DrawA)), http.StatusContinue)
	return func() {
		answer := apptest.Answer{Status: http.StatusOK, Body: exchange(apptest.DrawA, http.StatusOK)}
		s.told.unchecked = append(s.told.unchecked, receipt{player, answer})
	}
}

func TestSIGTERMDrains(t *testing.T) {
	eachEngine(t, func(s *site) {
		v := s.open(campaign).serve("--drain-delay", "3s")
		finish := v.beginDraw("slow")
		v.terminate()
		v.await("it is no longer ready", func() bool { return v.Get("/readyz").Status == http.StatusServiceUnavailable })
		v.Get("/healthz").Want(200, `{}`)
		v.play()
		v.await("it takes no more connections", func() bool {
			conn, err := net.Dial("tcp", strings.TrimPrefix(v.URL, "http://"))
			return err != nil || conn.Close() != nil
		})
		finish()
		v.wantCleanExit()
		s.serve().audit()
	})
}
