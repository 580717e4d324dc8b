package probe

import (
	"context"
	"os"
	"slices"

	"github.com/gomut/gomut/internal/result"
	"github.com/gomut/gomut/internal/sys/fspath"
	"github.com/gomut/gomut/internal/trial"
	"github.com/gomut/gomut/internal/trial/sandbox"
)

// findRoom looks for a room, that is, more places to write to, that cures a failure. It tries the rooms that the failure
// suggests, the smallest first. It keeps the first in which the suite passes or fewer tests fail, and reports whether there was
// one.
func (d *draft) findRoom(ctx context.Context, failure *trial.Outcome) (bool, error) {
	for _, room := range d.roomsToTry(failure) {
		r, access := d.request(nil), d.Access
		r.Room = room
		if room.Temp != trial.NoTemp {
			access = max(access, Shared)
		}
		outcome, err := d.run(ctx, r, access)
		if err != nil {
			return false, err
		}
		if !outcome.Passed() && (len(outcome.Failed) == 0 || len(outcome.Failed) >= len(failure.Failed)) {
			continue
		}
		d.Room, d.Access = room, access
		if room.Temp == trial.WholeTemp && d.Sandbox.CodeIsInTemp() {
			d.notify(result.Noticef(result.CodeTempHoldsCode, "the tests of %s write to the system's temporary directory, which also holds your code; "+
				"a mutant that names your files by their absolute path can change them", d.Suite.Path))
		}
		return true, nil
	}
	return false, nil
}

// roomsToTry returns the rooms that may cure a failure, going by the paths that the run read or was denied: a home directory, the
// system's temporary directory, and last the user's real directory to run in. Each allows more than the present room.
func (d *draft) roomsToTry(failure *trial.Outcome) (rooms []trial.Room) {
	if !sandbox.CanConfine() {
		return nil
	}
	paths := []string{failure.Denied}
	for input := range failure.Inputs {
		paths = append(paths, input.Name)
	}
	touched := func(dirs ...string) bool {
		return slices.ContainsFunc(paths, func(path string) bool {
			return fspath.Within(path, dirs...) && !fspath.Within(path, d.Suite.Module.Dir)
		})
	}
	temps := []trial.TempAccess{d.Room.Temp}
	if touched(trial.SystemTemp()...) {
		if d.Sandbox.CodeIsInTemp() {
			temps = append(temps, trial.BesideCode)
		}
		temps = append(temps, trial.WholeTemp)
	}
	homes := []bool{d.Room.Home}
	if home, err := os.UserHomeDir(); err == nil && (touched(home) || failure.Inputs.Has(trial.Variable, "HOME")) {
		homes = append(homes, true)
	}
	for _, temp := range temps {
		for _, home := range homes {
			rooms = append(rooms, trial.Room{Home: home, Temp: max(temp, d.Room.Temp), InPlace: d.Room.InPlace})
		}
	}
	rooms = append(rooms, trial.Room{Home: d.Room.Home, Temp: d.Room.Temp, InPlace: true})
	return slices.DeleteFunc(slices.Compact(rooms), func(room trial.Room) bool { return room == d.Room })
}
