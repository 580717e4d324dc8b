package service

// The gaps in this suite are deliberate. Nothing tests the quota, a late cancellation, the exact
// length that earns the discount, a full room or the headers; /usage is called but its body is not checked.

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const (
	databaseStart = 2 * time.Second       // stands for a container and its migrations
	databaseReset = 30 * time.Millisecond // stands for emptying the tables
	token         = "letmein"
)

var (
	update = flag.Bool("update", false, "rewrite the golden files")
	rooms  []Room
)

func TestMain(m *testing.M) {
	time.Sleep(databaseStart)
	rooms = []Room{{"attic", 4, 1000}, {"library", 8, 1800}, {"hall", 40, 6000}}
	os.Exit(m.Run())
}

type request struct{ method, path, body, token string }

func get(path string) request { return request{http.MethodGet, path, "", ""} }

func cancel(id string) request { return request{http.MethodDelete, "/bookings/" + id, "", token} }

func book(room, owner string, people, from, to int) request {
	body := fmt.Sprintf(`{"room":%q,"owner":%q,"people":%d,"from":%d,"to":%d}`, room, owner, people, from, to)
	return request{http.MethodPost, "/bookings", body, token}
}

func (r request) as(token string) request {
	r.token = token
	return r
}

func (r request) send(t *testing.T, server *httptest.Server) (int, string) {
	t.Helper()
	req, err := http.NewRequest(r.method, server.URL+r.path, strings.NewReader(r.body))
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("Authorization", "Bearer "+r.token)
	response, err := server.Client().Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(body)
}

// newServer starts the service at 9 o'clock, with three bookings.
func newServer(t *testing.T) *httptest.Server {
	t.Helper()
	time.Sleep(databaseReset)
	desk := NewDesk(rooms)
	for _, b := range []Booking{
		{Room: "library", Owner: "ines", People: 5, From: 14, To: 16},
		{Room: "attic", Owner: "omar", People: 2, From: 12, To: 13},
		{Room: "hall", Owner: "ines", People: 30, From: 13, To: 15},
	} {
		if _, err := desk.Book(b); err != nil {
			t.Fatal(err)
		}
	}
	server := httptest.NewServer(NewHandler(desk, token, func() int { return 9 }))
	t.Cleanup(server.Close)
	return server
}

func checkGolden(t *testing.T, name, got string) {
	t.Helper()
	file := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(file, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestService(t *testing.T) {
	const golden, statusOnly = true, false
	tests := []struct {
		name    string
		before  []request
		request request
		status  int
		golden  bool
	}{
		{"rooms", nil, get("/rooms"), 200, golden},
		{"rooms-for-eight", nil, get("/rooms?seats=8"), 200, golden},
		{"rooms-for-a-crowd", nil, get("/rooms?seats=100"), 200, statusOnly},
		{"rooms-bad-number", nil, get("/rooms?seats=many"), 400, statusOnly},
		{"bookings", nil, get("/bookings"), 200, golden},
		{"bookings-of-one-owner", nil, get("/bookings?owner=ines"), 200, golden},
		{"bookings-of-a-stranger", nil, get("/bookings?owner=zoe"), 200, golden},
		{"book-one-hour", nil, book("attic", "zoe", 2, 9, 10), 201, golden},
		{"book-at-opening", nil, book("attic", "zoe", 2, 8, 9), 201, statusOnly},
		{"book-the-evening", nil, book("library", "zoe", 3, 17, 20), 201, golden},
		{"book-five-hours", nil, book("hall", "zoe", 20, 8, 13), 201, golden},
		{"book-alone", nil, book("attic", "zoe", 1, 9, 10), 201, statusOnly},
		{"book-right-after", nil, book("library", "zoe", 3, 16, 17), 201, statusOnly},
		{"book-another-room", nil, book("attic", "zoe", 3, 14, 16), 201, statusOnly},
		{"book-the-same-hours", nil, book("library", "zoe", 3, 14, 16), 409, golden},
		{"book-over-the-start", nil, book("library", "zoe", 3, 13, 15), 409, statusOnly},
		{"book-over-the-end", nil, book("library", "zoe", 3, 15, 17), 409, statusOnly},
		{"book-too-early", nil, book("attic", "zoe", 2, 7, 9), 422, golden},
		{"book-too-late", nil, book("attic", "zoe", 2, 19, 21), 422, statusOnly},
		{"book-backwards", nil, book("attic", "zoe", 2, 11, 9), 422, statusOnly},
		{"book-for-nobody", nil, book("attic", "zoe", 0, 9, 10), 422, statusOnly},
		{"book-for-too-many", nil, book("attic", "zoe", 9, 9, 10), 422, golden},
		{"book-without-owner", nil, book("attic", "", 2, 9, 10), 422, statusOnly},
		{"book-unknown-room", nil, book("cellar", "zoe", 2, 9, 10), 404, golden},
		{"book-broken-json", nil, request{http.MethodPost, "/bookings", "{", token}, 400, statusOnly},
		{"book-signed-out", nil, book("attic", "zoe", 2, 9, 10).as(""), 401, statusOnly},
		{"book-wrong-token", nil, book("attic", "zoe", 2, 9, 10).as("guess"), 401, statusOnly},
		{"book-then-list", []request{book("attic", "omar", 2, 9, 10)}, get("/bookings?owner=omar"), 200, golden},
		{"cancel", nil, cancel("1"), 200, golden},
		{"cancel-unknown", nil, cancel("99"), 404, statusOnly},
		{"cancel-bad-id", nil, cancel("first"), 400, statusOnly},
		{"cancel-signed-out", nil, cancel("1").as(""), 401, statusOnly},
		{"cancel-twice", []request{cancel("2")}, cancel("2"), 404, statusOnly},
		{"cancel-frees-the-room", []request{cancel("1")}, book("library", "zoe", 3, 14, 16), 201, statusOnly},
		{"usage", nil, get("/usage"), 200, statusOnly},
		{"unknown-path", nil, get("/nowhere"), 404, statusOnly},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			server := newServer(t)
			for _, r := range test.before {
				r.send(t, server)
			}
			status, body := test.request.send(t, server)
			if status != test.status {
				t.Fatalf("status %d, want %d: %s", status, test.status, body)
			}
			if test.golden {
				checkGolden(t, test.name, body)
			}
		})
	}
}
