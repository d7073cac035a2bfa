package apptest

import (
	"context"
	"encoding/csv"
	"io"
	"net/http"
	"strings"
	"testing"
)

// SendDraw sends DrawA to a server that may be gone. Unlike with a [Client], a
// lost connection does not fail the test.
func SendDraw(ctx context.Context, client *http.Client, url, player, key string) (Answer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url+"/v1/draws", strings.NewReader(DrawA))
	if err != nil {
		return Answer{}, err
	}
	request.Header.Set("Authorization", strings.TrimPrefix(Bearer(player), "Authorization: "))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", key)
	response, err := client.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return Answer{}, err
	}
	return Answer{Status: response.StatusCode, Header: response.Header, Body: string(body)}, nil
}

// ReadAwards returns "player amount" for each award of an export, by its id.
func ReadAwards(t testing.TB, export string) map[string]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(export)).ReadAll()
	Must(t, err)
	const idColumn, userColumn, amountColumn = 0, 1, 6
	awards := map[string]string{}
	for _, row := range rows[1:] {
		awards[row[idColumn]] = row[userColumn] + " " + row[amountColumn]
	}
	return awards
}
