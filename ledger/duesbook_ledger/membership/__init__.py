"""Members, rates and the subscriptions that are billed from them."""
