% eulagrange generate models/groove.mech --target matlab --out groove.m

p = groove.params();
p.k = 100;
model = groove(p);

options = odeset('RelTol', 1e-11, 'AbsTol', 1e-11, 'Events', @(t, x) model.stop_events(t, x));
[t, x] = ode45(@(t, x) model.rhs(t, x), [0, 10], model.initial_state(), options);
fprintf('theta(%g) = %.9f\n', t(end), x(end, 1));
