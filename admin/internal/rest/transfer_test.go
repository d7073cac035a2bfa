package rest_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/redrain/redrain/admin/internal/rest"
)

type echo struct {
	Fail bool      `query:"fail"`
	File io.Reader `body:"file" json:"-"`
}

// echoServer sends a file of up to 64 KiB back, and has very short time-outs.
func echoServer(t *testing.T) string {
	route := rest.NewRoute(rest.Spec{Pattern: "POST /echo"}, anyone, func(_ context.Context, _ struct{}, in echo) (rest.File, error) {
		text, err := io.ReadAll(in.File)
		return rest.File{Name: "echo.csv", Logger: slog.New(slog.DiscardHandler), Write: func(out io.Writer) error {
			if _, err := out.Write(text); err != nil || !in.Fail {
				return err
			}
			return io.ErrClosedPipe
		}}, err
	})
	router := rest.NewRouter("", []rest.Route[struct{}]{route})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if problem, ok := errors.AsType[rest.Problem](router.Serve(w, r, struct{}{})); ok {
			problem.Write(w)
		}
	}))
	server.Config.ReadHeaderTimeout, server.Config.ReadTimeout, server.Config.WriteTimeout = time.Minute, 300*time.Millisecond, 300*time.Millisecond
	server.Start()
	t.Cleanup(server.Close)
	return server.URL + "/echo"
}

func post(url string, body io.Reader) (string, error) {
	response, err := http.Post(url, "text/csv", body)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

type pause time.Duration

func (p pause) Read([]byte) (int, error) {
	time.Sleep(time.Duration(p))
	return 0, io.EOF
}

func TestASlowFileOutlivesTheServersTimeouts(t *testing.T) {
	t.Parallel()
	got, err := post(echoServer(t), io.MultiReader(strings.NewReader("a"), pause(700*time.Millisecond), strings.NewReader("b")))
	if got != "ab" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFileOverTheLimitIsRefused(t *testing.T) {
	t.Parallel()
	url, large := echoServer(t), strings.Repeat("a", 64<<10+1)
	for _, body := range []io.Reader{strings.NewReader(large), io.MultiReader(strings.NewReader(large))} {
		if got, err := post(url, body); !strings.Contains(got, "over 64 KiB") {
			t.Errorf("a %T got %.100q, %v", body, got, err)
		}
	}
}

func TestHalfAFileNeverPassesForAWholeOne(t *testing.T) {
	t.Parallel()
	if got, err := post(echoServer(t)+"?fail=true", strings.NewReader(strings.Repeat("a", 9000))); err == nil {
		t.Errorf("got %d bytes and no error", len(got))
	}
}
