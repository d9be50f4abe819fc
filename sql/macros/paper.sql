-- The complementary error function for x > 0, which neither engine has, to about 13 digits however small it is.
-- It is the trapezoid rule in steps of 1/2, with the correction for the integrand's pole.
create macro erfc_node(t, x) as exp(-t * t) / (t * t + x * x);

create macro erfc(x) as
x * exp(-x * x) / pi() * (
    erfc_node(0, x) / 2 + erfc_node(0.5, x) + erfc_node(1, x) + erfc_node(1.5, x) + erfc_node(2, x)
    + erfc_node(2.5, x) + erfc_node(3, x) + erfc_node(3.5, x) + erfc_node(4, x) + erfc_node(4.5, x)
    + erfc_node(5, x) + erfc_node(5.5, x)
) + if(x < 2 * pi(), 2 / (1 - exp(4 * pi() * x)), 0);
