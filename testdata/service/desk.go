// Package service books meeting rooms over HTTP. It is a subject with a slow suite, as services have.
package service

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
)

const (
	opensAt      = 8
	closesAt     = 20
	eveningFrom  = 18
	longBooking  = 4
	mostPerOwner = 3
)

// Why a request is refused.
var (
	ErrInvalid  = errors.New("invalid booking")
	ErrNotFound = errors.New("not found")
	ErrTaken    = errors.New("room is taken")
	ErrQuota    = errors.New("too many bookings")
)

// A Room can be booked by the hour.
type Room struct {
	Name        string `json:"name"`
	Seats       int    `json:"seats"`
	HourlyCents int    `json:"hourly_cents"`
}

// A Booking holds a room for the hours [From, To).
type Booking struct {
	ID     int    `json:"id"`
	Room   string `json:"room"`
	Owner  string `json:"owner"`
	People int    `json:"people"`
	From   int    `json:"from"`
	To     int    `json:"to"`
	Cents  int    `json:"cents"`
}

// A Desk keeps one day's bookings.
type Desk struct {
	rooms    []Room
	mu       sync.Mutex
	lastID   int
	bookings []Booking
}

// NewDesk returns a desk with no bookings.
func NewDesk(rooms []Room) *Desk { return &Desk{rooms: rooms} }

// Rooms returns the rooms with at least that many seats.
func (d *Desk) Rooms(seats int) []Room {
	rooms := []Room{}
	for _, room := range d.rooms {
		if room.Seats >= seats {
			rooms = append(rooms, room)
		}
	}
	return rooms
}

// Book checks, prices and keeps b.
func (d *Desk) Book(b Booking) (Booking, error) {
	i := slices.IndexFunc(d.rooms, func(r Room) bool { return r.Name == b.Room })
	if i < 0 {
		return Booking{}, fmt.Errorf("room %q: %w", b.Room, ErrNotFound)
	}
	if err := validate(b, d.rooms[i]); err != nil {
		return Booking{}, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	held := 0
	for _, other := range d.bookings {
		if other.Room == b.Room && b.From < other.To && other.From < b.To {
			return Booking{}, fmt.Errorf("%w from %d to %d", ErrTaken, other.From, other.To)
		}
		if other.Owner == b.Owner {
			held++
		}
	}
	if held >= mostPerOwner {
		return Booking{}, ErrQuota
	}
	d.lastID++
	b.ID, b.Cents = d.lastID, price(b, d.rooms[i])
	d.bookings = append(d.bookings, b)
	return b, nil
}

func validate(b Booking, room Room) error {
	switch {
	case b.Owner == "":
		return fmt.Errorf("%w: no owner", ErrInvalid)
	case b.From < opensAt || b.To > closesAt:
		return fmt.Errorf("%w: open from %d to %d", ErrInvalid, opensAt, closesAt)
	case b.From >= b.To:
		return fmt.Errorf("%w: ends before it starts", ErrInvalid)
	case b.People < 1 || b.People > room.Seats:
		return fmt.Errorf("%w: %s seats 1 to %d", ErrInvalid, room.Name, room.Seats)
	}
	return nil
}

// price charges half as much again in the evening, and takes a tenth off a long booking.
func price(b Booking, room Room) int {
	cents := 0
	for hour := b.From; hour < b.To; hour++ {
		cents += room.HourlyCents
		if hour >= eveningFrom {
			cents += room.HourlyCents / 2
		}
	}
	if b.To-b.From >= longBooking {
		cents -= cents / 10
	}
	return cents
}

// Cancel drops a booking and returns the refund: all of it with two hours' notice, else half until it starts.
func (d *Desk) Cancel(id, now int) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.bookings, func(b Booking) bool { return b.ID == id })
	if i < 0 {
		return 0, fmt.Errorf("booking %d: %w", id, ErrNotFound)
	}
	b := d.bookings[i]
	d.bookings = slices.Delete(d.bookings, i, i+1)
	switch notice := b.From - now; {
	case notice >= 2:
		return b.Cents, nil
	case notice > 0:
		return b.Cents / 2, nil
	}
	return 0, nil
}

// Bookings returns the owner's bookings, or everyone's for "", the earliest first.
func (d *Desk) Bookings(owner string) []Booking {
	d.mu.Lock()
	defer d.mu.Unlock()
	found := []Booking{}
	for _, b := range d.bookings {
		if owner == "" || b.Owner == owner {
			found = append(found, b)
		}
	}
	slices.SortStableFunc(found, func(a, b Booking) int { return cmp.Compare(a.From, b.From) })
	return found
}
