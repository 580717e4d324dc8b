package service

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
)

// NewHandler serves desk to those who hold token. The function hour tells the time of day.
func NewHandler(desk *Desk, token string, hour func() int) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /rooms", func(w http.ResponseWriter, r *http.Request) {
		seats, err := strconv.Atoi(cmp.Or(r.FormValue("seats"), "0"))
		reply(w, http.StatusOK, desk.Rooms(seats), err)
	})
	mux.HandleFunc("GET /bookings", func(w http.ResponseWriter, r *http.Request) {
		reply(w, http.StatusOK, desk.Bookings(r.FormValue("owner")), nil)
	})
	mux.HandleFunc("POST /bookings", func(w http.ResponseWriter, r *http.Request) {
		var b Booking
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 4096)).Decode(&b)
		if err == nil {
			b, err = desk.Book(b)
		}
		if err == nil {
			w.Header().Set("Location", "/bookings/"+strconv.Itoa(b.ID))
		}
		reply(w, http.StatusCreated, b, err)
	})
	mux.HandleFunc("DELETE /bookings/{id}", func(w http.ResponseWriter, r *http.Request) {
		refund := 0
		id, err := strconv.Atoi(r.PathValue("id"))
		if err == nil {
			refund, err = desk.Cancel(id, hour())
		}
		reply(w, http.StatusOK, map[string]int{"refund_cents": refund}, err)
	})
	mux.HandleFunc("GET /usage", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/csv")
		for _, room := range desk.Rooms(0) {
			hours := 0
			for _, b := range desk.Bookings("") {
				if b.Room == room.Name {
					hours += b.To - b.From
				}
			}
			fmt.Fprintf(w, "%s,%d,%d%%\n", room.Name, hours, 100*hours/(closesAt-opensAt))
		}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Header.Get("Authorization") != "Bearer "+token {
			http.Error(w, "sign in first", http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func reply(w http.ResponseWriter, status int, body any, err error) {
	if err != nil {
		status, body = statusOf(err), map[string]string{"error": err.Error()}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, ErrNotFound):
		return http.StatusNotFound
	case errors.Is(err, ErrTaken):
		return http.StatusConflict
	case errors.Is(err, ErrQuota):
		return http.StatusTooManyRequests
	case errors.Is(err, ErrInvalid):
		return http.StatusUnprocessableEntity
	}
	return http.StatusBadRequest
}
