"""Recipes and meal plans."""

from ..document import OneOff

DOCUMENTS = (
    OneOff(
        "Recipes/Nana's cake.docx",
        (3, 10, 5),
        """
Nana's lemon drizzle
Beat 175 g each of butter and sugar, then add three eggs, 175 g of self-raising flour and the zest
    of two lemons.
Bake in a loaf tin for 45 minutes at 170 degrees. Prick it while hot and pour over the juice
    stirred with 80 g of sugar. She always said to leave it overnight, and nobody ever has.
""",
    ),
    OneOff(
        "Recipes/bread.md",
        (2, 2, 4),
        """
# Sourdough that finally worked
Feed the starter the night before. Mix 100 g of it with 500 g strong flour, 350 g water and 10 g
    salt.
Fold four times over two hours, leave until half as big again, shape, and prove in the fridge
    overnight.
Bake in the iron pot at 240 degrees: 20 minutes with the lid on, 25 with it off.
""",
    ),
    OneOff(
        "Recipes/weeknight dal.txt",
        (1, 1, 14),
        """
Soften an onion with garlic and ginger. Add cumin, turmeric, a mug of red lentils, a tin of
    coconut milk and two mugs of water. Simmer for 25 minutes and stir in spinach. Leave the
    chilli out for the kids. Freezes well.
""",
    ),
    OneOff(
        "Downloads/print-recipe.html",
        (1, 11, 3),
        """
Slow beef stew with dumplings | The Patient Pot
Brown 800 g of shin in batches. Add carrots, onions, thyme and a bottle of dark ale, and cook for
    three hours in a low oven.
Rub suet into flour, bind with water, and drop spoonfuls on top for the last twenty minutes.
    Serves six.
""",
    ),
    OneOff(
        "Recipes/chutney.txt",
        (1, 9, 28),
        """
For the green tomatoes that never ripen: 2 kg tomatoes, 500 g each of apples, onions and brown
    sugar, and a litre of vinegar. Simmer for two hours, until a spoon leaves a trail. Makes seven
    jars. Wait a month before opening.
""",
    ),
    OneOff(
        "Recipes/meals.xlsx",
        30,
        """
Week
Day | Dinner | Who cooks
Monday | dal and rice | Owen
Tuesday | fish pie | Nadia
Wednesday | pasta bake | Owen
Thursday | omelettes | Isla, supervised
Friday | home-made pizza | everyone
""",
    ),
)
