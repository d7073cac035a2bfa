//go:build ignore

// This program receives redrain's webhooks and pays cash. It keeps events as
// files, and its transfer writes a file where yours would call a provider.
// docs/developer/webhooks.md says how to run it.
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net/http"
	"os"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

type award struct {
	ID, User, Currency string
	Amount, Attempt    int64
	// Pay alone asks for a payment. It is never set for a test campaign's cash.
	Pay bool
}

var errDeclined = errors.New("over the provider's limit of 200.00")

func main() {
	verifier, err := standardwebhooks.NewWebhook(os.Getenv("REDRAIN_WEBHOOK_SECRET"))
	if err != nil {
		log.Fatal(err)
	}
	http.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
		if err != nil || verifier.Verify(body, r.Header) != nil {
			http.Error(w, "bad signature", http.StatusUnauthorized)
		} else if err := handle(r.Header.Get("webhook-id"), body); err != nil {
			log.Print(err)
			w.WriteHeader(http.StatusServiceUnavailable) // redrain will send it again
		}
	})
	server := http.Server{Addr: cmp.Or(os.Getenv("LISTEN"), "127.0.0.1:9000"), ReadTimeout: 15 * time.Second}
	log.Fatal(server.ListenAndServe())
}

// handle marks an event as seen last, so that a crash before that repeats it.
func handle(id string, body []byte) error {
	if _, err := os.Stat(id + ".json"); err == nil {
		return nil
	}
	var event struct{ Data award }
	if err := json.Unmarshal(body, &event); err != nil {
		return err
	}
	if event.Data.Pay {
		if err := pay(event.Data); err != nil {
			return err
		}
	}
	return writeOnce(id+".json", body)
}

func pay(a award) error {
	if earlier, err := os.ReadFile(a.ID + ".paid"); err == nil {
		return report(a.ID, "paid", map[string]any{"reference": string(earlier)})
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	reference, err := transfer(fmt.Sprintf("%s-%d", a.ID, a.Attempt), a)
	switch {
	case errors.Is(err, errDeclined):
		return report(a.ID, "failed", map[string]any{"reason": err.Error(), "attempt": a.Attempt})
	case err != nil:
		return err // unknown: try again, under the same key
	}
	if err := writeOnce(a.ID+".paid", []byte(reference)); err != nil {
		return err
	}
	return report(a.ID, "paid", map[string]any{"reference": reference})
}

// transfer stands for your provider, which pays once for each key.
func transfer(key string, a award) (reference string, err error) {
	if a.Amount > 20000 {
		return "", errDeclined
	}
	return "T" + key, writeOnce(key+".transfer", fmt.Appendf(nil, "%d %s to %q\n", a.Amount, a.Currency, a.User))
}

func report(id, outcome string, fields map[string]any) error {
	body, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	url := os.Getenv("REDRAIN_URL") + "/admin/api/orders/" + id + "/" + outcome
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("REDRAIN_TOKEN"))
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: 10 * time.Second}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("report %s as %s: %s", id, outcome, response.Status)
	}
	return nil
}

// writeOnce is like an INSERT under a unique key: the first one stands, whole.
func writeOnce(name string, content []byte) error {
	draft, err := os.CreateTemp(".", "draft")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), name); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
