// SPDX-License-Identifier: GPL-2.0
/* The 8051 that runs the link: its commands, its data memory and the switch at the other end. */
#include "model.h"

#define LCB_ERROR_COUNTERS_END DC_LCB_ERR_INFO_MISC_FLG_CNT

static void tell_host(struct chip *chip, u64 message)
{
	REG(chip, DC_DC8051_DBG_ERR_INFO_SET_BY_8051) |= message;
	REG(chip, DC_DC8051_ERR_FLG) |= DC_DC8051_ERR_FLG_SET_BY_8051_SMASK;
	chip_interrupt(chip, IS_DC_START + 2);
}

static void set_logical_state(struct chip *chip, u64 state)
{
	REG(chip, DCC_CFG_PORT_CONFIG) &= ~DCC_CFG_PORT_CONFIG_LINK_STATE_SMASK;
	REG(chip, DCC_CFG_PORT_CONFIG) |= state << DCC_CFG_PORT_CONFIG_LINK_STATE_SHIFT;
}

static void set_field(struct chip *chip, unsigned int word, unsigned int shift, u32 mask, u32 value)
{
	chip->firmware[word] = (chip->firmware[word] & ~(mask << shift)) | (value & mask) << shift;
}

/* Returns whether that changed anything. */
static bool publish_lanes(struct chip *chip)
{
	u32 tx = chip->firmware[TX_SETTINGS], rx = chip->firmware[LOCAL_LNI_INFO];

	set_field(chip, TX_SETTINGS, ENABLE_LANE_TX_SHIFT, 0xf, BIT(chip->knob.tx_lanes % 8) - 1);
	set_field(chip, LOCAL_LNI_INFO, ENABLE_LANE_RX_SHIFT, 0xf, BIT(chip->knob.rx_lanes % 8) - 1);
	return tx != chip->firmware[TX_SETTINGS] || rx != chip->firmware[LOCAL_LNI_INFO];
}

static void go_offline(struct chip *chip, u8 cause)
{
	if (chip->physical_state == PLS_LINKUP) {
		set_field(chip, LINK_DOWN_REASON, 0, 0xff, cause);
		/* The driver counts LinkDowned on this flag alone. */
		REG(chip, DCC_ERR_FLG) |= DCC_ERR_FLG_LINK_ERR_SMASK;
		chip_interrupt(chip, IS_DC_START);
	}
	chip->physical_state = PLS_OFFLINE;
	set_logical_state(chip, LSTATE_DOWN);
}

void link_drop(struct chip *chip, u8 neighbor_reason)
{
	if (chip->physical_state != PLS_LINKUP)
		return;
	set_field(chip, LINK_QUALITY_INFO, DOWN_REMOTE_REASON_SHIFT, DOWN_REMOTE_REASON_MASK, neighbor_reason);
	go_offline(chip, neighbor_reason ? LDR_RECEIVED_LINKDOWN_IDLE_MSG : LDR_LINK_TRANSFER_ACTIVE_LOW);
	tell_host(chip, LINK_GOING_DOWN);
}

static void step_in(struct chip *chip, u64 milliseconds)
{
	mod_delayed_work(system_wq, &chip->link_work, msecs_to_jiffies(milliseconds));
}

static void step(struct work_struct *work)
{
	struct chip *chip = container_of(work, struct chip, link_work.work);
	u32 lanes;

	spin_lock_irq(&chip->lock);
	if (chip->physical_state == PLS_POLLING && chip->knob.peer && chip->cable) {
		lanes = chip->knob.tx_lanes = chip->knob.rx_lanes = chip->knob.trained_lanes;
		publish_lanes(chip);
		set_field(chip, VERIFY_CAP_LOCAL_LINK_MODE, 8, 0xff, lanes << 4 | lanes);
		set_field(chip, REMOTE_LNI_INFO, MGMT_ALLOWED_SHIFT, 1, chip->knob.mgmt_allowed);
		chip->physical_state = PLS_CONFIGPHY_VERIFYCAP;
		tell_host(chip, VERIFY_CAP_FRAME);
	} else if (chip->physical_state == PLS_CONFIGLT) {
		chip->physical_state = PLS_LINKUP;
		/* Even an idle link carries transfer packets. */
		chip_add(chip, DC_LCB_PRF_GOOD_LTP_CNT, 1000000);
		set_logical_state(chip, LSTATE_INIT);
		tell_host(chip, LINKUP_ACHIEVED);
		mod_delayed_work(system_long_wq, &chip->manager_work, msecs_to_jiffies(chip->knob.sm_ms));
	} else if (chip->physical_state == PLS_OFFLINE_READY_TO_QUIET_LT) {
		chip->physical_state = PLS_OFFLINE_QUIET;
	}
	spin_unlock_irq(&chip->lock);
}

static void change_state(struct chip *chip, u8 state)
{
	if (state == PLS_POLLING) {
		chip->physical_state = PLS_POLLING;
		step_in(chip, chip->knob.polling_ms);
	} else if (state == PLS_LINKUP) {
		chip->physical_state = PLS_CONFIGLT;
		step_in(chip, chip->knob.training_ms);
	} else {
		/* The driver ignores this message while it is itself taking the link offline. */
		if (chip->physical_state == PLS_LINKUP && chip->knob.offline_ms)
			tell_host(chip, LINK_GOING_DOWN);
		go_offline(chip, LDR_RECEIVED_HOST_OFFLINE_REQ);
		chip->physical_state = state;
		if (state == PLS_OFFLINE && chip->knob.offline_ms) {
			chip->physical_state = PLS_OFFLINE_READY_TO_QUIET_LT;
			step_in(chip, chip->knob.offline_ms);
		}
	}
}

void link_knobs_changed(struct chip *chip)
{
	set_field(chip, LINK_QUALITY_INFO, LINK_QUALITY_SHIFT, LINK_QUALITY_MASK, chip->knob.lqi);
	if (!chip->knob.peer)
		link_drop(chip, 0);
	if (chip->physical_state == PLS_LINKUP && publish_lanes(chip))
		tell_host(chip, LINK_WIDTH_DOWNGRADED);
	if (chip->physical_state == PLS_POLLING)
		step_in(chip, chip->knob.polling_ms);
	if (chip->physical_state == PLS_CONFIGLT)
		step_in(chip, chip->knob.training_ms);
}

void link_reset_block(struct chip *chip)
{
	u32 offset;

	if (chip->knob.lcb_reset_clears)
		for (offset = DC_LCB_ERR_INFO_TOTAL_CRC_ERR; offset <= LCB_ERROR_COUNTERS_END; offset += 8)
			REG(chip, offset) = 0;
}

static void load_config(struct chip *chip, u64 data)
{
	u32 field = data >> LOAD_DATA_FIELD_ID_SHIFT & 0xff, lane = data >> LOAD_DATA_LANE_ID_SHIFT & 0xff;

	if (lane != GENERAL_CONFIG)
		field += NUM_GENERAL_FIELDS + lane * NUM_LANE_FIELDS;
	chip->firmware[field % FIRMWARE_WORDS] = data;
}

/* A command carries 48 bits each way, so the link block's 64-bit registers spill into two others. */
void link_command(struct chip *chip, u64 request)
{
	u64 data = request >> DC_DC8051_CFG_HOST_CMD_0_REQ_DATA_SHIFT, reply = 0, spill;
	u32 lcb_register = DC_LCB_CFG_RUN + 8 * (data & 0xff);

	REG(chip, DC_DC8051_CFG_HOST_CMD_1) = 0;
	if (!(request & DC_DC8051_CFG_HOST_CMD_0_REQ_NEW_SMASK))
		return;
	if (chip_in_background(chip))
		TALLY(chip, background_commands, 1);
	else
		TALLY(chip, firmware_commands, 1);
	if (chip->knob.lost_commands) {
		chip->knob.lost_commands--;
		return;
	}

	switch (request >> DC_DC8051_CFG_HOST_CMD_0_REQ_TYPE_SHIFT & 0xff) {
	case HCMD_LOAD_CONFIG_DATA:
		load_config(chip, data);
		break;
	case HCMD_CHANGE_PHY_STATE:
		change_state(chip, data);
		break;
	case HCMD_SEND_LCB_IDLE_MSG:
		/* The switch is armed when we are, and says so in the same words. */
		chip->idle_message = data;
		tell_host(chip, BC_SMA_MSG);
		break;
	case HCMD_READ_LCB_IDLE_MSG:
		reply = chip->idle_message;
		break;
	case HCMD_READ_LCB_CSR:
		reply = REG(chip, DC_LCB_CFG_RUN + 8 * (data & 0xfff));
		REG(chip, DC_DC8051_CFG_EXT_DEV_1) = reply >> 48 << DC_DC8051_CFG_EXT_DEV_1_REQ_DATA_SHIFT;
		break;
	case HCMD_WRITE_LCB_CSR:
		spill = REG(chip, DC_DC8051_CFG_EXT_DEV_0);
		REG(chip, lcb_register) = data >> 8 |
			(spill >> DC_DC8051_CFG_EXT_DEV_0_RETURN_CODE_SHIFT & 0xff) << 40 |
			spill >> DC_DC8051_CFG_EXT_DEV_0_RSP_DATA_SHIFT << 48;
		break;
	}
	REG(chip, DC_DC8051_CFG_HOST_CMD_1) = reply << DC_DC8051_CFG_HOST_CMD_1_RSP_DATA_SHIFT |
		HCMD_SUCCESS << DC_DC8051_CFG_HOST_CMD_1_RETURN_CODE_SHIFT | DC_DC8051_CFG_HOST_CMD_1_COMPLETED_SMASK;
}

void link_power_on(struct chip *chip)
{
	INIT_DELAYED_WORK(&chip->link_work, step);
	go_offline(chip, 0);
	REG(chip, DC_DC8051_CFG_RAM_ACCESS_STATUS) = DC_DC8051_CFG_RAM_ACCESS_STATUS_ACCESS_COMPLETED_SMASK;
	REG(chip, DC_DC8051_CFG_LOCAL_GUID) = 0x0011750101670c20 + chip->number;
	REG(chip, DC_DC8051_STS_REMOTE_GUID) = 0x00117501026a3b00;
	REG(chip, DC_DC8051_STS_REMOTE_NODE_TYPE) = NEIGHBOR_TYPE_SWITCH;
	REG(chip, DC_DC8051_STS_REMOTE_PORT_NO) = 7 + chip->number;
	REG(chip, DC_LCB_STS_ROUND_TRIP_LTP_CNT) = 12;
	chip->firmware[MISC_STATUS] = 1 << STS_FM_VERSION_MAJOR_SHIFT | 27 << STS_FM_VERSION_MINOR_SHIFT;
	chip->firmware[VERIFY_CAP_REMOTE_FABRIC] = 3 << VAU_SHIFT | 0x110 << VL15BUF_SHIFT | CAP_CRC_14B << CRC_SIZES_SHIFT;
	chip->firmware[VERIFY_CAP_REMOTE_LINK_WIDTH] = 2 << REMOTE_TX_RATE_SHIFT | 0xf;
	link_knobs_changed(chip);
}
