package catalog

import "go/types"

// An instance is a generic type or function with its type arguments.
type instance struct {
	arguments []types.Type
	result    types.Type
}

// instances instantiates a generic type or signature with up to two sets of simple type arguments that meet its constraints. A
// type that is not generic is its own only instance. The choice depends only on the constraints, so NewSet[T] and Set[T] get the
// same arguments, and the constructor's result is a type in the catalog.
func instances(t types.Type) (found []instance) {
	const most, mostParameters = 2, 4
	generic, ok := t.(interface{ TypeParams() *types.TypeParamList })
	if !ok || generic.TypeParams().Len() == 0 {
		return []instance{{nil, t}}
	}
	if generic.TypeParams().Len() > mostParameters {
		return nil
	}
	integer, text, float := types.Typ[types.Int], types.Typ[types.String], types.Typ[types.Float64]
	candidates := []types.Type{
		integer, text, float, types.Typ[types.Uint], types.NewSlice(integer), types.NewSlice(text), types.NewMap(text, integer), types.Typ[types.Bool],
	}
	var choose func(chosen []types.Type)
	choose = func(chosen []types.Type) {
		if len(chosen) < generic.TypeParams().Len() {
			for _, candidate := range candidates {
				choose(append(chosen[:len(chosen):len(chosen)], candidate))
			}
		} else if len(found) < most {
			if result, err := types.Instantiate(nil, t, chosen, true); err == nil {
				found = append(found, instance{chosen, result})
			}
		}
	}
	choose(nil)
	return found
}
